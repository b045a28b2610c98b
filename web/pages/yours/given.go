package yours

import (
	"encoding/base64"
	"net/url"
	"strings"

	"walsim/sim/operator/question"
	"walsim/web/shell/link"
	"walsim/web/worker/simclient"
	"walsim/web/worker/userfiles"
)

// given is all that the user has told the page. The adviser and the planner share it.
type given struct {
	text    string
	files   userfiles.Selection
	answers question.Answers
	prices  string // empty for the usual ones
	// figures are a link's, and stand in for text and files until there are some.
	figures string

	inquiries []*Inquiry
}

// changed marks every answer as one to an earlier question.
func (g *given) changed() {
	for _, inquiry := range g.inquiries {
		inquiry.outdate()
	}
}

func (g *given) hasText() bool {
	return strings.TrimSpace(g.text) != "" || len(g.files.Paths) > 0 || g.figures != ""
}

func (g *given) request() simclient.AdviseRequest {
	request := simclient.AdviseRequest{Paths: g.files.Paths, Answers: g.answers, Figures: g.figures, Prices: g.prices}
	if strings.TrimSpace(g.text) != "" {
		request.Text = g.text
	}
	return request
}

// A link has a parameter for each question that was answered, and these.
const figuresParam, pricesParam = "figures", "prices"

// params go in a link, with the figures that the worker derived from the text.
func (g *given) params(figures string) url.Values {
	params := url.Values{}
	known, _ := g.answers.Check() // ask has checked them
	for name, answer := range g.answers {
		if strings.TrimSpace(answer) != "" {
			params.Set(string(name), known[name].Text)
		}
	}
	for name, text := range map[string]string{figuresParam: figures, pricesParam: g.prices} {
		if text != "" {
			params.Set(name, base64.RawURLEncoding.EncodeToString([]byte(text)))
		}
	}
	return params
}

// takeLink replaces what was given with what a link holds.
func (g *given) takeLink(address link.Link) error {
	figures, badFigures := base64.RawURLEncoding.DecodeString(address.Params.Get(figuresParam))
	prices, badPrices := base64.RawURLEncoding.DecodeString(address.Params.Get(pricesParam))
	if badFigures != nil || badPrices != nil {
		return link.Damage("its figures are cut short or garbled")
	}
	*g = given{answers: question.Answers{}, figures: string(figures), prices: string(prices), inquiries: g.inquiries}
	for _, q := range question.All {
		if answer := address.Params.Get(string(q.Name)); answer != "" {
			g.answers[q.Name] = answer
		}
	}
	g.changed()
	return nil
}
