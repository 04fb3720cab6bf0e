package decide

import (
	"math"
	"slices"
)

// This file tells a limit or an outage from stray failures. Strays come at random, whatever
// the load, so they are spread out. A limit refuses calls that were sent close together.

const (
	// falseClosureChance is the highest chance, of strays having made a bunch, at which it closes a line.
	falseClosureChance = 0.005
	// maxBunchSpacing is how many sends a bunch may have for each failure. Sparser
	// failures count as strays, which is how a line learns that it has many.
	maxBunchSpacing = 3
	// priorSends is how many sends the policy's lineStrayRatio counts for, beside those that a line has seen.
	priorSends = 10
	// maxSampleSends bounds the sends that a sample stands for, so that old ones fade.
	maxSampleSends = 500
	// rareStrays is the ratio below which a line counts as having no strays.
	rareStrays = 0.01
)

// straySample counts the stray failures among some sends.
type straySample struct {
	strays, sends uint32
}

// plus returns the sample with more sends in it.
func (s straySample) plus(strays, sends uint32) straySample {
	allStrays := float64(s.strays) + float64(strays)
	allSends := float64(s.sends) + float64(sends)
	kept := min(1, maxSampleSends/max(1, allSends))
	return straySample{strays: uint32(math.Round(allStrays * kept)), sends: uint32(math.Round(allSends * kept))}
}

// common reports whether strays are common enough to be expected.
func (s straySample) common() bool { return float64(s.strays) > rareStrays*float64(s.sends) }

// explains reports whether strays would make one call in a few thousand fail so many times in a row.
func (s straySample) explains(failures uint32) bool {
	const rareCall = 0.0002
	ratio := float64(s.strays) / (float64(s.sends) + priorSends)
	return math.Pow(ratio, float64(failures)) > rareCall
}

// failurePattern is how a failure lies among those of the line's other calls.
type failurePattern struct {
	bunched bool // it and those just before it are too close together to be strays
	// background is what the line had seen before the bunch or, if there is none, before the failure.
	background straySample
}

// readPattern looks for a bunch that ends with this failure. earlier is what the line had seen
// when it last closed, and strayRatio is the share of strays to expect of a line that has seen nothing.
func (s *LineState) readPattern(earlier straySample, strayRatio float64) failurePattern {
	distances, sends := s.failuresSinceClosed()
	for i, distance := range distances {
		others := i + 1
		if distance > maxBunchSpacing*uint32(others) {
			continue
		}
		background := earlier.plus(uint32(len(distances)-others), sends-distance)
		strays := float64(background.strays) + strayRatio*priorSends
		ratio := strays / (float64(background.sends) + priorSends)
		// Any of the strays could have ended such a bunch.
		if strays*bunchChance(ratio, others, distance) < falseClosureChance {
			return failurePattern{bunched: true, background: background}
		}
	}
	return failurePattern{background: earlier.plus(uint32(len(distances)), sends)}
}

// failuresSinceClosed returns the distances of the failures since the line last closed, the
// nearest first, and the number of sends that they are known to be all the failures of.
func (s *LineState) failuresSinceClosed() (distances []uint32, sends uint32) {
	distances = slices.Clone(s.FailedBefore)
	slices.Sort(distances)
	listed := len(distances)
	distances = slices.DeleteFunc(distances, func(distance uint32) bool { return distance > s.SentBefore })
	// A full list has lost its oldest failures. Those of later attempts may have taken some of its places.
	if len(distances) == listed && listed >= MaxFailedBefore*3/4 {
		return distances, distances[listed-1]
	}
	return distances, s.SentBefore
}

// bunchChance bounds the chance of at least so many strays among so many sends.
func bunchChance(strayRatio float64, strays int, sends uint32) float64 {
	chance := 1.0
	for i := range strays {
		chance *= strayRatio * max(1, float64(sends)-float64(i)) / float64(i+1)
	}
	return chance
}

// acceptedSinceClosed returns how many attempts got through between the line's last closure and this failure.
func (s *LineState) acceptedSinceClosed() uint32 {
	accepted := s.SentBefore
	for _, distance := range s.FailedBefore {
		if distance <= s.SentBefore && accepted > 0 {
			accepted--
		}
	}
	return accepted
}

// acceptedWhileClosing returns how many attempts were sent after the last failure
// that the line closed for, and got through all the same.
func (s *LineState) acceptedWhileClosing() uint32 {
	nearest := uint32(maxCount)
	for _, distance := range s.FailedBefore {
		if distance > s.SentBefore {
			nearest = min(nearest, distance)
		}
	}
	if nearest == maxCount {
		return 0
	}
	return nearest - s.SentBefore - 1
}
