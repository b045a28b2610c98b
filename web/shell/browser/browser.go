// Package browser wraps the few browser services that components need.
// It builds natively too, where Present is false and components only pre-render.
//
// The page has one thread and no locks: every callback runs to its end, and none may block.
package browser

import "github.com/vugu/vugu/js"

// Present reports whether the code runs in a browser.
func Present() bool { return js.Global().Truthy() }

// Document is the page's document.
func Document() js.Value { return js.Global().Get("document") }

// RootData holds the data- attributes of the html element.
func RootData() js.Value { return Document().Get("documentElement").Get("dataset") }

// Refresh asks for the components to be rendered again. An event handler in a
// .vugu file and a worker's callback need not call it. Package dom sets it.
var Refresh = func() {}

// Listen calls handle for each event until stop is called. It does not Refresh.
func Listen(target js.Value, event string, handle func(event js.Value)) (stop func()) {
	listener := Callback(handle)
	options := js.ValueOf(map[string]any{"passive": false})
	target.Call("addEventListener", event, listener, options)
	return func() {
		target.Call("removeEventListener", event, listener, options)
		listener.Release()
	}
}

// Observe calls handle with the entries of a "ResizeObserver" or an "IntersectionObserver"
// of some elements, until stop is called. It does not Refresh.
func Observe(kind string, options map[string]any, handle func(entries js.Value), elements ...js.Value) (stop func()) {
	callback := Callback(handle)
	observer := js.Global().Get(kind).New(callback, options)
	for _, element := range elements {
		observer.Call("observe", element)
	}
	return func() {
		observer.Call("disconnect")
		callback.Release()
	}
}

// Announce sends an event to the window's listeners.
func Announce(event string) { js.Global().Call("dispatchEvent", js.Global().Get("Event").New(event)) }

// Callback makes a JavaScript function of one argument. The caller releases it.
func Callback(call func(argument js.Value)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		argument := js.Undefined()
		if len(args) > 0 {
			argument = args[0]
		}
		call(argument)
		return nil
	})
}

// Await calls done with what a promise gives, then refreshes.
func Await(promise js.Value, done func(js.Value, error)) {
	var fulfilled, rejected js.Func
	settle := func(value js.Value, err error) {
		fulfilled.Release()
		rejected.Release()
		done(value, err)
		Refresh()
	}
	fulfilled = Callback(func(value js.Value) { settle(value, nil) })
	rejected = Callback(func(reason js.Value) { settle(js.Undefined(), js.Error{Value: reason}) })
	promise.Call("then", fulfilled, rejected)
}

// Media is a CSS media query, whose "matches" changes with a "change" event.
func Media(query string) js.Value { return js.Global().Call("matchMedia", query) }

// ReducedMotion reports whether the user wants nothing to move unasked.
func ReducedMotion() bool {
	return Present() && Media("(prefers-reduced-motion: reduce)").Get("matches").Bool()
}

// Glue is the object that boot.js defines. It loads the site's files,
// whether they are hosted or packed in the page.
func Glue() js.Value { return js.Global().Get("walsim") }

// Remember keeps a value in this browser, if the browser allows it.
func Remember(key, value string) { Glue().Call("remember", key, value) }

// Recall gives what Remember kept, or "".
func Recall(key string) string { return Glue().Call("recall", key).String() }

// Same reports whether two values are one object.
func Same(a, b js.Value) bool { return js.Global().Get("Object").Call("is", a, b).Bool() }
