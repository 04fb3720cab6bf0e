package policy

// Resolve combines base, the group that matched and the group that the context
// selects, each of which overrides the one before, and applies base's ceilings.
// Either group may be nil.
func (f *File) Resolve(matched, selected *Group) Settings {
	base := defaults
	base.override(&f.Base)
	if !f.OwnBase {
		// The built-in base's maxRetries is a total, and too many for one kind of failure.
		base.MaxRetries = defaults.MaxRetries
	}
	s := base
	for _, group := range []*Group{matched, selected} {
		if group != nil {
			s.apply(&group.Settings, &base)
		}
	}
	if !s.JitterRatio.IsSet() {
		s.JitterRatio = byDefault(0.0)
		if s.DelayStrategy.Value == JitteredExponential && !s.DelaysMs.IsSet() {
			s.JitterRatio.Value = 0.5
		}
	}
	if f.OwnBase {
		s.MaxRetries = lower(s.MaxRetries, base.MaxRetries)
		s.MaxDelayMs = lower(s.MaxDelayMs, base.MaxDelayMs)
	}
	s.TotalRetries = f.totalRetries(&s, selected)
	if matched != nil && matched.Settings.MaxRetries.IsSet() {
		s.followOwnCount(matched)
	}
	return s
}

// apply overrides the settings with one group's.
func (s *Settings) apply(layer, base *Settings) {
	if layer.DelayStrategy.IsSet() || layer.DelaysMs.IsSet() {
		// A new shape of backoff starts again from base, not from the group beneath.
		s.DelayStrategy = base.DelayStrategy
		s.DelayMultiplier = base.DelayMultiplier
		s.JitterRatio = base.JitterRatio
		s.SpreadPerWaiterMs = base.SpreadPerWaiterMs
		s.Line = base.Line
		s.AltDelaysMs = Setting[[]int64]{}
	}
	if layer.DelayStrategy.IsSet() || layer.BaseDelayMs.IsSet() || layer.DelayMultiplier.IsSet() {
		s.DelaysMs = Setting[[]int64]{}
		s.AltDelaysMs = Setting[[]int64]{}
	}
	s.override(layer)
}

func (s *Settings) override(top *Settings) {
	for _, key := range settingKeys {
		key.override(s, top)
	}
}

// totalRetries returns the bound on all of a call's attempts.
func (f *File) totalRetries(s *Settings, selected *Group) Setting[int64] {
	setByContext := selected != nil && selected.Settings.MaxRetries.IsSet()
	if setByContext || s.CountAllAttempts.Value {
		return s.MaxRetries
	}
	// Only a file with no base of its own has groups that ask for more than base.
	if s.MaxRetries.Value > f.Base.MaxRetries.Value {
		return s.MaxRetries
	}
	return f.Base.MaxRetries
}

// followOwnCount handles a group whose own maxRetries another layer has replaced.
func (s *Settings) followOwnCount(matched *Group) {
	own := matched.Settings.MaxRetries
	if matched.Match.Probes() {
		// A context that asks for patience means it for failures that are known to pass.
		s.MaxRetries = lower(s.MaxRetries, own)
	}
	if s.AltDelaysMs.IsSet() && s.MaxRetries.Origin != own.Origin {
		s.DelaysMs = s.AltDelaysMs
	}
}

// lower returns the ceiling if the value is above it.
func lower(value, ceiling Setting[int64]) Setting[int64] {
	if value.Value > ceiling.Value {
		return ceiling
	}
	return value
}
