package main

import "errors"

func benchSearch(*environment) error { return errors.ErrUnsupported }
