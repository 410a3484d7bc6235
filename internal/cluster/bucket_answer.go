package cluster

// Answer is the result, for this value, of one of Top.Aggs.
func (b Bucket) Answer(name string) Answer {
	return Answer{raw: b.Aggs}.Answer(name)
}
