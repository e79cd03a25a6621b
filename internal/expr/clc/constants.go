package clc

import (
	"math"

	"github.com/dap-numba/dap-numba/vectors"
)

var (
	uintScalar = vectors.Scalar{Class: vectors.Unsigned, Size: 4}
	halfScalar = vectors.Scalar{Class: vectors.Floating, Size: 2}
)

// constants are the specification's, each with the type that its macro has.
var constants = func() map[string]vectors.Number {
	all := map[string]vectors.Number{
		"true": vectors.Integer(vectors.Bool, 1), "false": vectors.Integer(vectors.Bool, 0), "NULL": vectors.Integer(vectors.Long, 0),

		"UINT_MAX":  vectors.Integer(uintScalar, math.MaxUint32),
		"LONG_MAX":  vectors.Integer(vectors.Long, math.MaxInt64),
		"LONG_MIN":  vectors.Integer(vectors.Long, 1<<63),
		"ULONG_MAX": vectors.Integer(vectors.ULong, math.MaxUint64),

		"NAN": vectors.Integer(vectors.Float, 0x7fc00000), "INFINITY": floatOf(vectors.Float, math.Inf(1)),
		"MAXFLOAT": floatOf(vectors.Float, math.MaxFloat32), "HUGE_VALF": floatOf(vectors.Float, math.Inf(1)), "HUGE_VAL": floatOf(vectors.Double, math.Inf(1)),

		"FLT_MAX": floatOf(vectors.Float, math.MaxFloat32), "FLT_MIN": floatOf(vectors.Float, 0x1p-126), "FLT_EPSILON": floatOf(vectors.Float, 0x1p-23),
		"DBL_MAX": floatOf(vectors.Double, math.MaxFloat64), "DBL_MIN": floatOf(vectors.Double, 0x1p-1022), "DBL_EPSILON": floatOf(vectors.Double, 0x1p-52),
		"HALF_MAX": floatOf(halfScalar, 65504), "HALF_MIN": floatOf(halfScalar, 0x1p-14), "HALF_EPSILON": floatOf(halfScalar, 0x1p-10),
	}
	all["nan"], all["inf"] = all["NAN"], all["INFINITY"] // as they are shown
	for name, n := range integerConstants {
		all[name] = vectors.Integer(vectors.Int, uint64(n))
	}
	for name, x := range mathConstants {
		all[name] = floatOf(vectors.Double, x)
		all[name+"_F"] = floatOf(vectors.Float, x)
		all[name+"_H"] = floatOf(halfScalar, x)
	}
	return all
}()

var integerConstants = map[string]int64{
	"CHAR_BIT": 8, "CHAR_MAX": math.MaxInt8, "CHAR_MIN": math.MinInt8, "SCHAR_MAX": math.MaxInt8, "SCHAR_MIN": math.MinInt8, "UCHAR_MAX": math.MaxUint8,
	"SHRT_MAX": math.MaxInt16, "SHRT_MIN": math.MinInt16, "USHRT_MAX": math.MaxUint16, "INT_MAX": math.MaxInt32, "INT_MIN": math.MinInt32,

	"FLT_RADIX": 2, "FLT_DIG": 6, "FLT_MANT_DIG": 24, "FLT_MAX_10_EXP": 38, "FLT_MAX_EXP": 128, "FLT_MIN_10_EXP": -37, "FLT_MIN_EXP": -125,
	"DBL_RADIX": 2, "DBL_DIG": 15, "DBL_MANT_DIG": 53, "DBL_MAX_10_EXP": 308, "DBL_MAX_EXP": 1024, "DBL_MIN_10_EXP": -307, "DBL_MIN_EXP": -1021,
	"HALF_RADIX": 2, "HALF_DIG": 3, "HALF_MANT_DIG": 11, "HALF_MAX_10_EXP": 4, "HALF_MAX_EXP": 16, "HALF_MIN_10_EXP": -4, "HALF_MIN_EXP": -13,

	"CL_VERSION_1_0": 100, "CL_VERSION_1_1": 110, "CL_VERSION_1_2": 120, "CL_VERSION_2_0": 200, "CL_VERSION_3_0": 300,
}

var mathConstants = map[string]float64{
	"M_E": math.E, "M_LOG2E": math.Log2E, "M_LOG10E": math.Log10E, "M_LN2": math.Ln2, "M_LN10": math.Ln10,
	"M_PI": math.Pi, "M_PI_2": math.Pi / 2, "M_PI_4": math.Pi / 4, "M_1_PI": 1 / math.Pi, "M_2_PI": 2 / math.Pi,
	"M_2_SQRTPI": 2 / math.SqrtPi, "M_SQRT2": math.Sqrt2, "M_SQRT1_2": 1 / math.Sqrt2,
}

func floatOf(scalar vectors.Scalar, x float64) vectors.Number {
	rounded, _ := vectors.Integer(vectors.Double, math.Float64bits(x)).Convert(scalar, false, "") // any number fits a float
	return rounded
}
