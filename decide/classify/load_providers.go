package classify

import (
	"strings"

	"github.com/retry-decider/decider/internal/yamldoc"
)

// providerKeys are the keys of a provider's file. docs/failures.md describes them.
var providerKeys = []string{
	"name", "aliases", "sources", "hosts", "envelopes", "codeFields", "callerCodes", "quotaIsRate", "codes",
	"finishReasons", "examples",
}

func (l *loader) loadProvider() {
	file := l.Fields(l.Root, "the file", providerKeys...)
	p := &provider{
		names:       append([]string{l.text(file, "name")}, l.Texts(file["aliases"], "aliases")...),
		callerCodes: l.flag(file, "callerCodes"),
		quotaIsRate: l.flag(file, "quotaIsRate"),
	}
	table := &l.providers
	for _, name := range p.names {
		if name == "" || table.byName[name] != nil {
			l.Errorf(yamldoc.Start, "the name %q is empty, or another provider has it", name)
		}
		put(&table.byName, name, p)
	}
	for _, node := range l.Items(file["hosts"], "hosts") {
		l.loadHost(p, node)
	}
	for _, node := range l.Items(file["envelopes"], "envelopes") {
		l.loadEnvelope(p, node)
	}
	for _, path := range l.Texts(file["codeFields"], "codeFields") {
		f := table.field(path)
		f.holdsCodes = true
		p.codeFields = append(p.codeFields, f)
	}
	l.loadCodes(p, file["codes"], &table.codes)
	l.loadCodes(p, file["finishReasons"], &table.finishReasons)
}

func (l *loader) loadHost(p *provider, node *yamldoc.Node) {
	host, _ := l.Text(node, "a host")
	domain := domainOf(host)
	prefix, suffix, hasStar := strings.Cut(host, "*")
	switch {
	case l.providers.byName[host] != nil:
		l.Errorf(yamldoc.At(node), "another provider has the host %q", host)
	case !hasStar:
		put(&l.providers.byName, host, p)
	case strings.Contains(suffix, "*") || !strings.HasSuffix(suffix, "."+domain):
		l.Errorf(yamldoc.At(node), `a host may have one "*", which must come before its domain`)
	default:
		put(&l.providers.byDomain, domain, append(l.providers.byDomain[domain], hostPattern{prefix, suffix, p}))
	}
}

func (l *loader) loadEnvelope(p *provider, node *yamldoc.Node) {
	fields := l.Fields(node, "an envelope", "field", "header", "equals", "status", "codes")
	path := l.text(fields, "field")
	if header := l.text(fields, "header"); header != "" {
		path = headerPrefix + header
	}
	if path == "" {
		l.Errorf(yamldoc.At(node), "an envelope needs a field or a header")
	}
	f := l.providers.field(path)
	if l.flag(fields, "codes") {
		p.shownByCodeIn = append(p.shownByCodeIn, f)
		return
	}
	status, _ := l.Int(fields["status"], "status", 100, maxStatus)
	f.envelopes = append(f.envelopes, envelope{p, l.Texts(fields["equals"], "equals"), uint32(status)})
}

func (l *loader) loadCodes(p *provider, node *yamldoc.Node, index *map[string][]*code) {
	for _, entry := range l.Entries(node, "a table of codes") {
		fields := l.Fields(entry.Value, "a code", "kind", "status", "ambiguous", "means")
		status, _ := l.Int(fields["status"], "status", 100, maxStatus)
		c := &code{
			provider:  p,
			text:      entry.Key,
			kind:      l.kindNamed(fields["kind"], entry.Value),
			status:    uint32(status),
			ambiguous: l.flag(fields, "ambiguous"),
		}
		key := strings.ToLower(entry.Key)
		put(index, key, append((*index)[key], c))
	}
}

// put sets a key of a map, which it makes if need be.
func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}
