// Package price says what a disk costs a month. It pulls in no engine, so the page can import it.
package price

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"

	"walsim/internal/usertext"
	"walsim/sim/scenario"
)

// UsualJSON is the list that applies unless the user edits it.
//
//go:embed prices.json
var UsualJSON string

// MaxBytes is the most that Parse takes.
const MaxBytes = 16 << 10

// List has the prices, in dollars a month for each unit.
type List struct {
	Source string `json:"source"`
	Date   string `json:"date"`
	GP3    struct {
		GB      float64 `json:"gb"`
		IOPS    float64 `json:"iops_over_3000"`
		MiBPerS float64 `json:"mib_per_s_over_125"`
	} `json:"gp3"`
	IO2 struct {
		GB     float64 `json:"gb"`
		Low    float64 `json:"iops_to_32000"`
		Middle float64 `json:"iops_to_64000"`
		High   float64 `json:"iops_over_64000"`
	} `json:"io2"`
}

// Usual is UsualJSON, read.
func Usual() (list List) {
	if err := json.Unmarshal([]byte(UsualJSON), &list); err != nil {
		panic(err)
	}
	return list
}

// Parse reads a user's list. A price that it leaves out is the usual one.
func Parse(data []byte) (List, error) {
	list := Usual()
	if len(data) > MaxBytes {
		return list, fmt.Errorf("prices: use at most %s", scenario.Size(MaxBytes))
	}
	text, err := usertext.JSON(data)
	if err != nil {
		return list, fmt.Errorf("prices: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&list); err != nil {
		return list, fmt.Errorf("prices: %w", err)
	}
	all := []float64{list.GP3.GB, list.GP3.IOPS, list.GP3.MiBPerS, list.IO2.GB, list.IO2.Low, list.IO2.Middle, list.IO2.High}
	for _, dollars := range all {
		if dollars < 0 || dollars > 1e6 {
			return list, errors.New("prices: each must be from 0 to 1,000,000")
		}
	}
	usual := Usual()
	if list.Source == usual.Source && (list.GP3 != usual.GP3 || list.IO2 != usual.IO2) {
		list.Source = "your edits to " + usual.Source
	}
	return list, nil
}

// Covers reports whether a kind of disk has a price.
func Covers(profile string) bool { return profile == "gp3" || profile == "io2" }

// Monthly is the cost of a gp3 or io2 volume of so many bytes. It is 0 for any other disk.
func (l List) Monthly(disk scenario.Disk, sizeBytes int64) float64 {
	gb, iops := float64(sizeBytes)/(1<<30), float64(disk.IOPS)
	between := func(value, low, high float64) float64 { return min(max(value, low), high) - low }
	switch disk.Profile {
	case "gp3":
		return gb*l.GP3.GB + max(0, iops-3000)*l.GP3.IOPS + max(0, disk.MiBPerS-125)*l.GP3.MiBPerS
	case "io2":
		return gb*l.IO2.GB + between(iops, 0, 32000)*l.IO2.Low + between(iops, 32000, 64000)*l.IO2.Middle + max(0, iops-64000)*l.IO2.High
	}
	return 0
}
