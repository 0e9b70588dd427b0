package data

import "encoding/json"

// An Optional is a number that may be unknown, which is not the same as zero.
// It is a nullable column in a table, and null in JSON when unknown.
type Optional[T int | float64] struct {
	Value T
	Known bool
}

// Some returns a known value.
func Some[T int | float64](v T) Optional[T] { return Optional[T]{v, true} }

// MarshalJSON implements [json.Marshaler].
func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if !o.Known {
		return []byte("null"), nil
	}
	return json.Marshal(o.Value)
}

// UnmarshalJSON implements [json.Unmarshaler].
func (o *Optional[T]) UnmarshalJSON(b []byte) error {
	*o = Optional[T]{Known: string(b) != "null"}
	return json.Unmarshal(b, &o.Value)
}
