package classify

import "slices"

// verdict is the kind that the evidence points to, and what showed it.
type verdict struct {
	kind      *kind
	rule      *rule // nil if a code decided
	code      *code // nil if a rule decided
	uncertain bool
}

// judge ranks the evidence: a provider's code with one meaning, then specific wording, then
// general wording, the status or a code with several meanings, and last weak wording.
func (r *reader) judge() verdict {
	best, weak := r.bestRule()
	byRule := verdict{kind: best.rule.kind, rule: best.rule}
	isDoubted := slices.ContainsFunc(*best.rule.doubtedBy, r.castsDoubt)
	byRule.uncertain = best.rank == weakRank || best.rule.uncertain || isDoubted

	if e := r.bestCode(); e.code != nil {
		return weighCode(e, byRule, best.rank, weak)
	}
	if best.rule.vague && weak != nil && weak.kind.Transient == byRule.kind.Transient {
		byRule.kind, byRule.rule = weak.kind, weak
	}
	return byRule
}

// castsDoubt reports whether a clue is a fact, or stands in the innermost layer that says
// anything. What a wrapper adds around the cause, such as advice to retry, casts none.
func (r *reader) castsDoubt(c *clue) bool {
	layer := max(r.layers[c.id], r.levels[c.id])
	return layer >= max(r.innermost, outermostText)
}

// weighCode chooses between a provider's code and the best rule, which has the given rank.
// weak is the best rule that rests on weak evidence, or nil.
func weighCode(e codeEvidence, byRule verdict, rank rank, weak *rule) verdict {
	byCode := verdict{kind: e.code.kind, code: e.code}
	switch {
	case e.decisive && rank == specificRank && slices.Contains(byCode.kind.refinedBy, byRule.kind):
		byRule.uncertain = false
		return byRule
	case e.decisive:
		return byCode
	case byCode.kind.Class == Canceled && byRule.kind.Class == Transport: // a cancel cuts the stream
		return byCode
	case rank == specificRank:
		return byRule
	case rank >= weakRank:
		// Other words of the error may still point the other way.
		byCode.uncertain = weak != nil && weak.kind.Transient != byCode.kind.Transient && !byCode.kind.isLimit()
		return byCode
	case byCode.kind.Transient != byRule.kind.Transient:
		// The two have one rank, and contradict each other. Words of a passing fault keep their schedule.
		byRule.uncertain = byRule.uncertain || !byRule.kind.Transient || rank == statusRank
		return byRule
	case byRule.rule.vague:
		byCode.uncertain = byRule.uncertain
		return byCode
	}
	return byRule
}

// isLimit reports whether the kind is one that a single quick retry would seldom clear.
func (k *kind) isLimit() bool { return k.Class == RateLimit || k.Class == Overloaded }

// classification turns a verdict into the answer.
func (r *reader) classification(v verdict, wait hint) Classification {
	c := v.kind.Classification
	c.Uncertain = v.uncertain && !r.isSettledByStatus(v.kind)
	c.Recognized = v.code != nil || r.isWorded(v.rule) || r.status != r.failure.Status
	c.NeverBegan = r.neverBegan()
	if v.kind.modelIfNamed && r.levels[aboutModel] > weakLevel {
		c.Scope = ScopeModel
	}
	if c.Class != Transport || wait.source != proseSource { // "connection reset after 30s" is no wait
		c.HintMs, c.HintSource = wait.ms, wait.source
	}
	if r.toldToRetry == r.toldToStop {
		return c
	}
	c.Uncertain = false
	if r.isOverruled(v.kind) {
		c.Transient, c.Recognized = r.toldToRetry, true
		c.Rule, c.Summary = "server-verdict", v.kind.overruled
	}
	return c
}

// isSettledByStatus reports whether a status that SDKs retry leaves no room for a probe.
// Only good evidence makes such a failure permanent. And where the status is only in the
// error's text, a policy that looks at the response's would cut its schedule short.
func (r *reader) isSettledByStatus(k *kind) bool {
	return sdksRetry(r.status) && (!k.Transient || !sdksRetry(r.failure.Status))
}

func sdksRetry(status uint32) bool {
	return status == 408 || status == 409 || status == 429 || status >= 500
}

// isOverruled reports whether the server's own word on retrying goes against a kind. Gateways
// say "retry" on every 429, so that does not refill an account which the body shows to be empty.
func (r *reader) isOverruled(k *kind) bool {
	if r.toldToRetry == k.Transient || k.Class == Canceled {
		return false
	}
	return r.toldToStop || k.Class != Quota || r.status != 429
}

// isWorded reports whether more than the status made a rule hold.
func (r *reader) isWorded(rule *rule) bool {
	if rule.guess {
		return false
	}
	for _, anyOf := range rule.when {
		for _, c := range anyOf {
			if !c.isStatus && r.shows(c.id) {
				return true
			}
		}
	}
	return false
}
