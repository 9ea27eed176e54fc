package main

import "errors"

func benchRedaction(*environment) error { return errors.ErrUnsupported }
