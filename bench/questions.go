package main

import "errors"

func benchQuestions(*environment) error { return errors.ErrUnsupported }
