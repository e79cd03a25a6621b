package checkedbuild

import "github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"

// Clang loads and stores a whole vector for p[i].x. Only the lanes that the source names can race, or be out of bounds.

type laneSet uint32

func allLanes(t *llvm.Type) laneSet { return 1<<t.Lanes() - 1 }

// lanesWritten leaves out those that a store only puts back, and the fourth of a vector of three.
func (o *outline) lanesWritten(store *llvm.Operation) (written laneSet) {
	value, pointer := store.Operands[0], store.Operands[1]
	if value.Type.Kind != llvm.Vector {
		return allLanes(value.Type)
	}
	for lane := range value.Type.Count {
		if !o.isKept(value.Value, lane, pointer.Value, lane) {
			written |= 1 << lane
		}
	}
	return written
}

// isKept reports whether a lane of a value is nothing, or is what was loaded from a place.
func (o *outline) isKept(value string, lane int, pointer string, place int) bool {
	operation := o.definitions[value]
	if operation == nil {
		return value == "undef" || value == "poison"
	}
	switch operation.Opcode {
	case "load":
		return operation.Operands[0].Value == pointer && lane == place
	case "insertelement":
		inserted, isConstant := operation.Operands[2].Int()
		return isConstant && inserted != lane && o.isKept(operation.Operands[0].Value, lane, pointer, place)
	case "shufflevector":
		picked, count := operation.Mask()[lane], operation.Operands[0].Type.Count
		return picked < 0 || o.isKept(operation.Operands[picked/count].Value, picked%count, pointer, place)
	}
	return false
}

// lanesRead gives the lanes of a result that something is done with.
func (o *outline) lanesRead(operation *llvm.Operation) (read laneSet) {
	if operation.Type.Kind != llvm.Vector {
		return allLanes(operation.Type)
	}
	for _, user := range o.users[operation.Result] {
		read |= o.lanesReadBy(user, operation)
	}
	return read
}

func (o *outline) lanesReadBy(user, vector *llvm.Operation) (read laneSet) {
	switch user.Opcode {
	case "extractelement":
		if lane, isConstant := user.Operands[1].Int(); isConstant {
			return 1 << lane
		}
	case "insertelement":
		if lane, isConstant := user.Operands[2].Int(); isConstant {
			return o.lanesRead(user) &^ (1 << lane)
		}
	case "shufflevector":
		wanted, count := o.lanesRead(user), vector.Type.Count
		for lane, picked := range user.Mask() {
			if picked >= 0 && wanted>>lane&1 != 0 && user.Operands[picked/count].Value == vector.Result {
				read |= 1 << (picked % count)
			}
		}
		return read
	case "store":
		return o.lanesWritten(user)
	}
	return allLanes(vector.Type)
}
