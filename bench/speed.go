package main

import "errors"

func benchSpeed(*environment) error { return errors.ErrUnsupported }
