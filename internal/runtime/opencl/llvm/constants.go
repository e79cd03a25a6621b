package llvm

import (
	"fmt"
	"regexp"
	"strings"
)

// Hoister replaces globals by values of a function. A constant expression cannot hold those, so it becomes an instruction.
type Hoister struct {
	// Values gives the value for each global's name. Each name begins with HoistedPrefix.
	Values map[string]string
	// Instructions must come before all the function's own.
	Instructions []string
}

// HoistedPrefix begins the name of each value that has taken a constant's place.
const HoistedPrefix = "%hoisted."

var constantOperator = regexp.MustCompile(
	`\b(getelementptr|ptrtoint|inttoptr|bitcast|addrspacecast|trunc|zext|sext|select|(add|sub|mul|shl|lshr|ashr|and|or|xor|icmp))( [a-z]+)* $`)

// Rewrite gives an instruction's new text.
func (h *Hoister) Rewrite(text string) string {
	text = GlobalName.ReplaceAllStringFunc(text, func(global string) string {
		if value, ok := h.Values[global]; ok {
			return value
		}
		return global
	})
	for strings.Contains(text, HoistedPrefix) {
		hoisted, ok := h.hoistInnermost(text)
		if !ok {
			break
		}
		text = hoisted
	}
	return text
}

// hoistInnermost goes from right to left, so it meets an expression before any that holds it.
func (h *Hoister) hoistInnermost(text string) (string, bool) {
	for open := strings.LastIndex(text, "("); open >= 0; open = strings.LastIndex(text[:open], "(") {
		end := Closing(text, open)
		operator := constantOperator.FindStringSubmatch(text[:open])
		if operator == nil || !strings.Contains(text[open:end], HoistedPrefix) {
			continue
		}
		operands := Split(text[open+1 : end])
		if isBinary := operator[2] != ""; isBinary { // an instruction gives the type only once
			_, operands[1], _ = strings.Cut(operands[1], " ")
		}
		value := fmt.Sprintf("%sexpression.%d", HoistedPrefix, len(h.Instructions))
		h.Instructions = append(h.Instructions, value+" = "+operator[0]+strings.Join(operands, ", "))
		return text[:open-len(operator[0])] + value + text[end+1:], true
	}
	return text, false
}
