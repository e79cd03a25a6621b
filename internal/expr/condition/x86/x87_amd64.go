package x86

// X87 is some code that replaces the one number on the x87 stack with a function of it.
type X87 string

// Each is right to about 60 bits. For the sine and the cosine, that is of the argument's size.
const (
	Sine        X87 = "\xd9\xfe"                 // fsin
	Cosine      X87 = "\xd9\xff"                 // fcos
	Logarithm   X87 = "\xd9\xed\xd9\xc9\xd9\xf1" // fldln2; fxch; fyl2x
	Logarithm10 X87 = "\xd9\xec\xd9\xc9\xd9\xf1" // fldlg2; fxch; fyl2x
	Exponential X87 = "\xd9\xea\xde\xc9" +       // fldl2e; fmulp
		"\xd9\xc0\xd9\xfc\xdc\xe9\xd9\xc9" + // fld st0; frndint; fsub st1, st0; fxch
		"\xd9\xf0\xd9\xe8\xde\xc1" + // f2xm1; fld1; faddp
		"\xd9\xfd\xdd\xd9" // fscale; fstp st1
)

// Apply replaces a double in memory. The x87 stack must have room for three numbers.
func (a *Assembler) Apply(function X87, double Operand) {
	a.Integer("\xdd", 0, double) // fld
	a.bytes([]byte(function)...)
	a.Integer("\xdd", 3, double) // fstp
}
