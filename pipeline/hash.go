package pipeline

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// A Key identifies what was asked for.
type Key [sha256.Size]byte

// A Digest identifies content.
type Digest [sha256.Size]byte

// Sum returns the digest of data.
func Sum(data []byte) Digest { return sha256.Sum256(data) }

func (k Key) String() string    { return hex.EncodeToString(k[:]) }
func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// MarshalText returns the key in hexadecimal.
func (k Key) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, k[:]), nil }

// MarshalText returns the digest in hexadecimal.
func (d Digest) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, d[:]), nil }

// UnmarshalText reads 64 hexadecimal digits.
func (k *Key) UnmarshalText(text []byte) error { return (*Digest)(k).UnmarshalText(text) }

// UnmarshalText reads 64 hexadecimal digits.
func (d *Digest) UnmarshalText(text []byte) error {
	if len(text) == hex.EncodedLen(len(d)) {
		if _, err := hex.Decode(d[:], text); err == nil {
			return nil
		}
	}
	return &valueError{string(text), "is not a SHA-256 hash"}
}

// A preimage is what gets hashed. Every string and list carries its length, so
// different values never run together into the same bytes. Keys made from it
// are stored for ever: the encoding must not change.
type preimage []byte

func hashOf(domain string) preimage { return make(preimage, 0, 256).text(domain) }

func (p preimage) count(n int) preimage              { return binary.AppendUvarint(p, uint64(n)) }
func (p preimage) text(s string) preimage            { return append(p.count(len(s)), s...) }
func (p preimage) hash(h [sha256.Size]byte) preimage { return append(p, h[:]...) }
func (p preimage) key() Key                          { return sha256.Sum256(p) }
func (p preimage) digest() Digest                    { return sha256.Sum256(p) }

func (p preimage) params(params []Param) preimage {
	p = p.count(len(params))
	for _, param := range params {
		p = p.text(param.Name).text(param.Value)
	}
	return p
}

func (p preimage) inputs(inputs []input) preimage {
	p = p.count(len(inputs))
	for _, in := range inputs {
		p = p.text(in.Stage).hash(in.Digest)
	}
	return p
}

func (p preimage) artefacts(artefacts []Artefact) preimage {
	p = p.count(len(artefacts))
	for _, a := range artefacts {
		p = p.text(a.Name).hash(a.Digest)
	}
	return p
}

func unitKey(params []Param) Key { return hashOf("unit").params(sortedParams(params)).key() }
