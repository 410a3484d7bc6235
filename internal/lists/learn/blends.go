package learn

import (
	"slices"

	"recs/internal/lists/model"
	"recs/internal/lists/rank"
	"recs/internal/lists/recall"
)

const (
	// leastInCart is the smallest order of which half is a cart of several products.
	leastInCart = 3
	// A blend is fitted to so many orders at most, and to the best so many candidates of each.
	mostExamples   = 1500
	mostCandidates = 150
)

// blender asks the earlier orders what a cart or a customer would have been offered.
type blender struct {
	trial  *trial
	lists  rank.Table
	scorer *model.Scorer
	// length is the number of partners that readers will have.
	length int
}

// task is a question, and the products that followed.
type task struct {
	question model.Question
	sought   []string
}

func (t *trial) blender(method model.ProductMethod) blender {
	shop := model.Shop{Sold: t.sold, Repeats: repeatsIn(t.past, t.offer), Today: t.today, Hidden: t.offer.Hidden}
	return blender{trial: t, lists: t.listsBy(method), scorer: model.NewScorer(shop), length: model.Neighbours}
}

func (b blender) anchor(id string, weight float64) model.Anchor {
	partners := b.lists[id]
	return model.Anchor{ID: id, Partners: partners[:min(len(partners), b.length)], Weight: weight}
}

// chooseForCarts takes a blend that is fitted to the picking orders, if its gain on the judging ones is clear.
func (b blender) chooseForCarts(choice *model.Choice) {
	judging := b.carts(b.trial.judging)
	if len(judging) < leastToJudge {
		return
	}
	blend := b.fit(b.carts(b.trial.picking), model.UsualCart)
	plain := b.trial.listsBy(model.ProductMethod{})
	choice.CartGain = gainOf(b.recalls(judging, blend), recallsOfSums(judging, plain))
	if choice.CartGain.IsClear() {
		choice.Carts = blend
	}
}

// fitCustomers needs the model to have its choice.
func (b blender) fitCustomers(learnt *model.Model) {
	b.length = learnt.Length()
	t := b.trial
	later := slices.Concat(t.picking, t.judging)
	if tasks := b.knownCarts(later); len(tasks) >= leastToJudge {
		learnt.KnownCart = b.fit(tasks, model.UsualKnownCart)
	}
	if tasks := b.nextOrders(append(later, t.singles...)); len(tasks) >= leastToJudge {
		learnt.NextOrder = b.fit(tasks, model.UsualNextOrder)
	}
}

func (b blender) cartTask(order laterOrder) task {
	cart, sought := recall.Halve(order.products)
	asked := task{sought: sought}
	for _, id := range cart {
		asked.question.Cart = append(asked.question.Cart, b.anchor(id, 1))
	}
	return asked
}

func (b blender) carts(orders []laterOrder) []task {
	var tasks []task
	for _, order := range orders {
		if len(order.products) >= leastInCart {
			tasks = append(tasks, b.cartTask(order))
		}
	}
	return tasks
}

func (b blender) knownCarts(orders []laterOrder) []task {
	var tasks []task
	for _, order := range orders {
		if purchases := b.trial.purchases[order.customer]; purchases != nil {
			asked := b.cartTask(order)
			asked.question.Purchases = purchases
			tasks = append(tasks, asked)
		}
	}
	return tasks
}

func (b blender) nextOrders(orders []laterOrder) []task {
	var tasks []task
	for _, order := range orders {
		purchases := b.trial.purchases[order.customer]
		if purchases == nil {
			continue
		}
		asked := task{question: model.Question{Purchases: purchases}, sought: order.products}
		for _, habit := range purchases[:min(len(purchases), model.HabitsAsked)] {
			asked.question.Hints = append(asked.question.Hints, b.anchor(habit.ID, habit.Share))
		}
		tasks = append(tasks, asked)
	}
	return tasks
}

// fit takes tasks from all along the later orders.
func (b blender) fit(tasks []task, usual model.Blend) *model.Blend {
	var examples []example
	taken := min(len(tasks), mostExamples)
	for i := range taken {
		if e := b.exampleOf(&tasks[i*len(tasks)/taken], &usual); e.bought != nil {
			examples = append(examples, e)
		}
	}
	return new(fit(examples, usual))
}

func (b blender) exampleOf(asked *task, usual *model.Blend) example {
	e := example{weight: 1 / float64(min(len(asked.sought), recall.Depth))}
	for candidate := range b.scorer.Best(b.scorer.Candidates(&asked.question), usual) {
		if len(e.candidates) == mostCandidates {
			break
		}
		if slices.Contains(asked.sought, candidate.ID) {
			e.bought = append(e.bought, len(e.candidates))
		}
		e.candidates = append(e.candidates, b.scorer.Features(candidate))
	}
	// A list has room for only so many, so an order of hundreds must not outweigh all others.
	e.weight = min(e.weight, 1/float64(len(e.bought)))
	return e
}

func (b blender) recalls(tasks []task, blend *model.Blend) []float64 {
	recalls := make([]float64, len(tasks))
	for i := range tasks {
		var list []string
		for candidate := range b.scorer.Best(b.scorer.Candidates(&tasks[i].question), blend) {
			if len(list) == recall.Depth {
				break
			}
			list = append(list, candidate.ID)
		}
		recalls[i] = recall.Found(tasks[i].sought, list)
	}
	return recalls
}

// recallsOfSums are those of carts that add up plain counts.
func recallsOfSums(tasks []task, plain rank.Table) []float64 {
	recalls := make([]float64, len(tasks))
	for i, asked := range tasks {
		var lists [][]rank.Entry
		for _, anchor := range asked.question.Cart {
			lists = append(lists, plain[anchor.ID])
		}
		sums := slices.DeleteFunc(rank.Sum(lists), func(entry rank.Entry) bool {
			return slices.ContainsFunc(asked.question.Cart, func(a model.Anchor) bool { return a.ID == entry.ID })
		})
		recalls[i] = recall.Found(asked.sought, appendLeaders(nil, sums))
	}
	return recalls
}
