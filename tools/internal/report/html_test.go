package report

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func page(t *testing.T, r *Report, sources Sources) string {
	return rendered(t, func(w io.Writer) error { return WriteHTML(w, r, sources) })
}

func TestPageShowsFindingsBranchesSourceAndPlot(t *testing.T) {
	content := page(t, sampleReport(), sampleSources)
	wantAll(t, content, `<a href="#f0-2"><code>src/prog.osp:2:18</code></a> divide by zero`, "<b>true</b> (2 times)",
		`id="f0-2" class="covered faulty"`, `id="f0-3" class="unreachable"`, `id="f0-1" class=""><td>1</td><td>fn share`,
		`points="0,180 160.0,180.0 160.0,135.0 320.0,135.0 320.0,45.0 640.0,45.0 640.0,0.0"`)
	wantNone(t, content, "://", "<script", "src=", "url(")
}

func TestUnfinishedHuntCallsNoLineUnreachable(t *testing.T) {
	for _, change := range []func(*Report){
		func(r *Report) { r.Incomplete = []Incomplete{stopped} },
		func(r *Report) { r.Findings = append(r.Findings, gap) },
	} {
		r := sampleReport()
		change(r)
		content := page(t, r, sampleSources)
		wantAll(t, content, `id="f0-3" class="uncovered`)
		wantNone(t, content, `class="unreachable`, "badge unreachable")
	}
}

func TestPageWithoutSources(t *testing.T) {
	wantAll(t, page(t, sampleReport(), nil), "The source file was not available.", "divide by zero")
}

func TestIndex(t *testing.T) {
	content := rendered(t, func(w io.Writer) error {
		return WriteIndex(w, []IndexEntry{{"clean", "", decided(Report{})}, {"<b>", "a b#c/report.html", sampleReport()}})
	})
	wantAll(t, content, "findings: 1", "incomplete: 0", "exhausted: 1", `<a href="a%20b%23c/report.html">&lt;b&gt;</a>`, "arith:src/prog.osp:2")
}

// inBrowser returns the document as headless Chromium built it.
func inBrowser(t *testing.T, content string) string {
	browser := os.Getenv("HUNT_CHROMIUM")
	if browser == "" {
		t.Skip("no browser: set HUNT_CHROMIUM")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "report.html")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	// The profile's path holds a socket, so it must be short.
	profile, err := os.MkdirTemp("/tmp", "chromium")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + profile}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, browser, append(args, "--dump-dom", fileURL(path))...)
	command.Env = append(os.Environ(), "HOME="+profile, "TMPDIR="+profile)
	document, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(document)
}

func TestBrowserBuildsThePage(t *testing.T) {
	wantAll(t, inBrowser(t, page(t, sampleReport(), sampleSources)), `class="badge findings">findings</span>`,
		`<tr id="f0-2" class="covered faulty"><td>2</td><td>	let 名 = total / people</td></tr>`, "</polyline>")
}

func TestHostileTextStaysTextInThePage(t *testing.T) {
	r, sources := hostileReport()
	content := page(t, r, sources)
	wantNone(t, content, "<script", "\x1b", "\x00", "\xff")
	t.Run("in a browser", func(t *testing.T) {
		document := inBrowser(t, content)
		wantNone(t, document, "<script", `<body id=`)
		wantAll(t, document, "<td>&lt;/td&gt;&lt;/title&gt;&lt;script&gt;")
	})
}
