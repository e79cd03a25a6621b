package session

import (
	"regexp"
	"strconv"
)

// hitCondition picks among a breakpoint's hits.
type hitCondition struct {
	operator string
	operand  int
}

var hitConditionPattern = regexp.MustCompile(`^(==|>=|<=|>|<|%|)\s*(\d+)$`)

// parseHitCondition takes "" for every hit.
func parseHitCondition(text string) (hitCondition, bool) {
	if text == "" {
		return hitCondition{">", 0}, true
	}
	parts := hitConditionPattern.FindStringSubmatch(text)
	if parts == nil {
		return hitCondition{}, false
	}
	operand, err := strconv.Atoi(parts[2])
	dividesByZero := parts[1] == "%" && operand == 0
	return hitCondition{parts[1], operand}, err == nil && !dividesByZero
}

// picks takes a hit's number, from 1.
func (c hitCondition) picks(hit int) bool {
	switch c.operator {
	case "%":
		return hit%c.operand == 0
	case "<":
		return hit < c.operand
	case "<=":
		return hit <= c.operand
	case ">":
		return hit > c.operand
	case ">=":
		return hit >= c.operand
	default: // as in debugpy, a bare number is that hit alone
		return hit == c.operand
	}
}
