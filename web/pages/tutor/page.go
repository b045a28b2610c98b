// Package tutor is the Lessons page: the list of lessons, the reader that steps
// through one, and presenter mode.
package tutor

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/vugu/vugu"

	"walsim/web/course/lesson"
	"walsim/web/shell/browser"
	"walsim/web/shell/dom"
	"walsim/web/shell/link"
	"walsim/web/worker/simclient"
)

// Name is the page's name in links. A link's view is a lesson's name.
const Name = "lessons"

// OwnLesson is the view of a lesson opened from a file, which no link can carry.
const OwnLesson = "file"

// Page lists the lessons, or shows one.
type Page struct {
	reader  Reader
	reading bool
	own     *lesson.Lesson
	problem string
}

// New makes the page.
func New(workers *simclient.Workers) *Page {
	c := &Page{}
	c.reader.Workers = workers
	c.reader.Moved = func() { c.link().Push() }
	c.reader.Listed = true
	return c
}

// Open shows what a link holds.
func (c *Page) Open(address link.Link) error {
	shown := lesson.Find(address.View)
	c.problem = ""
	switch {
	case address.View == OwnLesson:
		shown = c.own
		if shown == nil {
			c.problem = "That lesson came from a file. Open the file again to see it."
		}
	case shown == nil && address.View != "":
		return errors.New("it names a lesson that this walsim does not have")
	}
	if c.reading != (shown != nil) || shown != c.reader.lesson {
		dom.AfterRender(toTop)
	}
	c.reading = shown != nil
	if c.reading {
		step, _ := strconv.Atoi(address.Params.Get("step"))
		c.reader.Open(shown, step-1)
		c.reader.presenting = address.Params.Has("present")
	}
	return nil
}

func (c *Page) link() link.Link {
	return lessonLink(c.reader.lesson, c.reader.step, c.reader.presenting)
}

func lessonLink(l *lesson.Lesson, step int, presenting bool) link.Link {
	address := link.Link{Page: Name, View: l.Name, Params: url.Values{}}
	if step > 0 {
		address.Params.Set("step", strconv.Itoa(step+1))
	}
	if presenting {
		address.Params.Set("present", "1")
	}
	return address
}

type part struct {
	title   string
	first   int // the index of its first lesson
	lessons []*lesson.Lesson
}

func parts() []part {
	var all []part
	for i, l := range lesson.All() {
		if len(all) == 0 || all[len(all)-1].title != l.Part {
			all = append(all, part{title: l.Part, first: i})
		}
		last := &all[len(all)-1]
		last.lessons = append(last.lessons, l)
	}
	return all
}

func terms() []string {
	return slices.SortedFunc(maps.Keys(lesson.Terms()), func(a, b string) int {
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	})
}

func (c *Page) openFile(event vugu.DOMEvent) {
	browser.ReadChosen(event.JSEventTarget(), lesson.MaxBytes, c.follow, func(name string, err error) {
		c.problem = name + " was not opened: " + err.Error()
	})
}

func (c *Page) follow(data []byte) error {
	own, err := lesson.Parse(data)
	if err == nil {
		own.Name, c.own = OwnLesson, own
		lessonLink(own, 0, false).Follow()
	}
	return err
}
