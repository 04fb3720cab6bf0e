package retrydecider

// onOwnStack runs f, which needs a deep stack, and waits for it. A goroutine keeps the largest stack that it has
// needed, so each call that waits to retry would otherwise hold 8 KiB more. A panic in f goes to the caller.
func onOwnStack(f func()) {
	panicked := make(chan any)
	go func() {
		defer func() { panicked <- recover() }()
		f()
	}()
	if value := <-panicked; value != nil {
		panic(value)
	}
}
