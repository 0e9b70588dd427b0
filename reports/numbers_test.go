package reports

import (
	"testing"

	"github.com/heed/heed/data"
)

func TestRoundingNeverMisleads(t *testing.T) {
	tiny := data.Estimate{Method: data.Exact, P: 2.3e-308, PAdjusted: 4.6e-308, PExact: data.Some(2.3e-308), PExactLog10: data.Some(-1234.5)}
	for _, tt := range []struct{ got, want string }{
		{percent(1), "100%"},
		{percent(0), "0%"},
		{percent(0.81352), "81.4%"},
		{percent(0.9995), "99.95%"},
		{percent(0.9999999), "99.99999%"},
		{percent(0.0004), "0.04%"},
		{signed(-0.00002), "−0.002"},
		{signed(-1e-17), "0"},
		{signed(-1), "−100"},
		{pValue(0.04996, 0.05), "0.04996"},
		{pValue(0.0504, 0.05), "0.0504"},
		{pValue(0.05, 0.05), "0.05"},
		{pValue(0.9991, 0.05), "0.999"},
		{pValue(1.0/10001, 0.05), "0.0001"},
		{pValue(3.781e-8, 0.05), "3.8e-8"},
		{plannedP(tiny, 0.05), "3.2e-1235"},
		{adjustedP(tiny, 0.05), "< 1e-300"},
		{powerOfTen(-400.001), "1e-400"},
		{monteCarloError(0.000048), "0.00005"},
		{dollars(1234.5), "$1,234.50"},
		{dollars(0.00761), "$0.0076"},
		{count(1234567), "1,234,567"},
		{fixed(-123, 0), "−123"},
	} {
		if tt.got != tt.want {
			t.Errorf("got %s, want %s", tt.got, tt.want)
		}
	}
}
