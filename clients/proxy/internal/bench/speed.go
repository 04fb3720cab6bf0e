package main

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	dummyKey = "sk-dummy-key-for-the-benchmark"
	question = `{"model":"mock","messages":[{"role":"user","content":"Say hello to the whole world, please."}]%s}`
	answer   = `{"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"mock","choices":[{"index":0,` +
		`"message":{"role":"assistant","content":"Hello, world."},"finish_reason":"stop"}],` +
		`"usage":{"prompt_tokens":16,"completion_tokens":4,"total_tokens":20}}`
	chunk = `data: {"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"mock",` +
		`"choices":[{"index":0,"delta":%s,"finish_reason":%s}]}` + "\n\n"

	// The peers take turns in short rounds, so that other load on the machine falls on all alike.
	rounds      = 8
	roundTime   = time.Second
	connections = 8
	streams     = 1000
)

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}, Timeout: 2 * time.Minute}

func answerAtOnce(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if !strings.Contains(string(body), `"stream":true`) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, answer)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, chunk, `{"role":"assistant","content":""}`, "null")
	fmt.Fprintf(w, chunk, `{"content":"Hello"}`, "null")
	_ = http.NewResponseController(w).Flush()
	fmt.Fprintf(w, chunk+"data: [DONE]\n\n", "{}", `"stop"`)
}

// post sends a chat request with the headers that OpenAI's SDKs send. Any status but 200 is an error.
func (p *peer) post(body string) (*http.Response, error) {
	request, err := http.NewRequest(http.MethodPost, p.url+"/v1/chat/completions", strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json"}, "Authorization": {"Bearer " + dummyKey},
		"X-Stainless-Lang": {"python"}, "X-Stainless-Os": {"Linux"}, "X-Stainless-Runtime": {"CPython"},
		"X-Stainless-Retry-Count": {"0"}, "X-Stainless-Read-Timeout": {"600"},
	}
	maps.Copy(request.Header, p.header)
	response, err := client.Do(request)
	if err == nil && response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return nil, fmt.Errorf("%s answered %s: %.300s", p.name, response.Status, text)
	}
	return response, err
}

func (p *peer) call(body string) error {
	response, err := p.post(body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

func measureSpeed(r *report) error {
	provider := httptest.NewServer(http.HandlerFunc(answerAtOnce))
	defer provider.Close()
	ours := deciderPeer(provider.URL)
	bare := barePeer("bare ReverseProxy", provider.URL, false)
	tuned := barePeer("ReverseProxy with a buffer pool and a larger heap", provider.URL, true)
	peers := append([]*peer{ours, bare, tuned}, gatewayPeers(provider.URL)...)
	for _, p := range peers {
		if err := p.start(); err != nil {
			return err
		}
		defer p.stop()
	}

	cpu, err := cpuPerCall(peers, fmt.Sprintf(question, ""), rounds)
	if err != nil {
		return err
	}
	for _, p := range peers {
		r.figure("CPU per small call, "+p.name, cpu[p]*1e6, "µs")
	}
	r.target("CPU over the bare ReverseProxy's", cpu[ours]/cpu[bare], maxCPUOverBare, "x")
	r.figure("CPU over the tuned ReverseProxy's", cpu[ours]/cpu[tuned], "x")
	for _, p := range peers {
		if p.gateway {
			r.target("CPU over "+p.name+"'s", cpu[ours]/cpu[p], maxCPUOverGateway, "x")
		}
	}

	cpu, err = cpuPerCall(peers, longConversation(), rounds/4)
	if err != nil {
		return err
	}
	for _, p := range peers {
		r.figure("CPU per call of 200 KB, "+p.name, cpu[p]*1e6, "µs")
	}

	added, err := addedToFirstToken(ours, &peer{name: "the provider", url: provider.URL})
	r.target("Time added to a stream's first token, median", added.Seconds()*1000, maxFirstTokenMs, "ms")
	return err
}

// longConversation is a request as a coding agent sends late in a session: 200 messages of 1 KB.
func longConversation() string {
	code := strings.Repeat(`\tif err != nil { return \"failed\" }\n`, 25)
	message := `{"role":"user","content":[{"type":"text","text":"` + code + `"}]}`
	return `{"messages":[` + strings.Repeat(message+",", 199) + message + `],"model":"mock"}`
}

// cpuPerCall returns each peer's CPU time for a call, in seconds. The first round only warms up.
func cpuPerCall(peers []*peer, body string, rounds int) (map[*peer]float64, error) {
	seconds, calls := map[*peer]float64{}, map[*peer]int{}
	for round := range 1 + rounds {
		for _, p := range peers {
			before, _ := p.cpuSeconds()
			count, err := p.load(body)
			if err != nil {
				return nil, err
			}
			after, err := p.cpuSeconds()
			if err != nil {
				return nil, err
			}
			if round > 0 {
				seconds[p] += after - before
				calls[p] += count
			}
		}
	}
	for _, p := range peers {
		seconds[p] /= float64(calls[p])
	}
	return seconds, nil
}

// load sends calls for one round, and counts them.
func (p *peer) load(body string) (total int, _ error) {
	var group errgroup.Group
	var counts [connections]int
	end := time.Now().Add(roundTime)
	for i := range counts {
		group.Go(func() (err error) {
			for err == nil && time.Now().Before(end) {
				err = p.call(body)
				counts[i]++
			}
			return err
		})
	}
	err := group.Wait()
	for _, count := range counts {
		total += count
	}
	return total, err
}

// addedToFirstToken returns the difference of the median times to a stream's first token.
func addedToFirstToken(through, direct *peer) (time.Duration, error) {
	times := map[*peer][]time.Duration{}
	for range streams {
		for _, p := range []*peer{through, direct} {
			took, err := p.firstToken()
			if err != nil {
				return 0, err
			}
			times[p] = append(times[p], took)
		}
	}
	median := func(p *peer) time.Duration { return slices.Sorted(slices.Values(times[p]))[streams/2] }
	return median(through) - median(direct), nil
}

func (p *peer) firstToken() (took time.Duration, _ error) {
	began := time.Now()
	response, err := p.post(fmt.Sprintf(question, `,"stream":true`))
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		if strings.Contains(lines.Text(), "Hello") {
			took = time.Since(began)
		}
	}
	if took == 0 {
		return 0, fmt.Errorf("%s gave no token", p.name)
	}
	return took, lines.Err()
}
