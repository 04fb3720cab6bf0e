package policy

import "slices"

// An unusedWhen returns the reason why a setting has no effect under resolved settings, or "".
type unusedWhen func(s *Settings) string

func because(holds bool, reason string) string {
	if holds {
		return reason
	}
	return ""
}

func whenFailing(s *Settings) string { return because(s.Action.Value == Fail, "action is fail") }

func whenNoRetries(s *Settings) string {
	if s.Action.Value == Fail {
		return whenFailing(s)
	}
	return because(s.MaxRetries.Value == 0, "maxRetries is 0")
}

func whenScheduled(s *Settings) string {
	return because(s.DelaysMs.IsSet(), "delaysMs gives the waits")
}

func whenStrategyIs(strategies ...Strategy) unusedWhen {
	return func(s *Settings) string {
		strategy := s.DelayStrategy.Value
		inUse := !s.DelaysMs.IsSet() && slices.Contains(strategies, strategy)
		return because(inUse, "delayStrategy is "+string(strategy))
	}
}

func whenHintsIgnored(s *Settings) string {
	return because(s.RetryAfter.Value == HintIgnore, "retryAfter is ignore")
}

func whenNoSpread(s *Settings) string {
	return because(s.SpreadPerWaiterMs.Value == 0, "spreadPerWaiterMs is 0 or unset")
}

func whenNoBudget(s *Settings) string { return because(!s.BudgetRatio.IsSet(), "budgetRatio is unset") }

func whenNoLine(s *Settings) string { return because(!s.Line.Value, "line is false or unset") }

func whenNoFailover(s *Settings) string {
	return because(s.Failover.Value == FailoverNever, "failover is never")
}
