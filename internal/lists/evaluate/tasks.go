package evaluate

import (
	"context"

	"recs/internal/lists/basket"
	"recs/internal/lists/recall"
)

const (
	// leastInCart is the smallest order of which half is a cart of several products.
	leastInCart = 3
	// mostQuestions give an interval of about a hundredth.
	mostQuestions = 10_000
)

// question is what is known of a later order, and the products that are to be found.
type question struct {
	cart     []string
	customer basket.Customer
	sought   []string
}

// Task is how lists did on one sort of question. It has no rows if there was none to ask.
type Task struct {
	Orders int     `json:"orders"`
	Rows   []Score `json:"rows"`

	questions []question
	plain     []float64
}

func newTask(all []question) Task {
	task := Task{Orders: min(len(all), mostQuestions)}
	for i := range task.Orders {
		task.questions = append(task.questions, all[i*len(all)/task.Orders])
	}
	return task
}

// knownCarts are asked with their customers, of whom some may be strangers. There are none if all are.
func (s *split) knownCarts() []question {
	if len(s.purchases) == 0 {
		return nil
	}
	return s.halvedOrders()
}

func (s *split) carts() []question {
	questions := s.halvedOrders()
	for i := range questions {
		questions[i].customer = 0
	}
	return questions
}

func (s *split) halvedOrders() []question {
	var questions []question
	for _, order := range s.later {
		if len(order.products) >= leastInCart {
			cart, sought := recall.Halve(order.products)
			questions = append(questions, question{cart: cart, customer: order.customer, sought: sought})
		}
	}
	return questions
}

func (s *split) nextOrders() []question {
	var questions []question
	for _, order := range s.later {
		if s.purchases[order.customer] != nil {
			questions = append(questions, question{customer: order.customer, sought: order.products})
		}
	}
	return questions
}

func (t *Task) judgeBaselines(ctx context.Context, best, counts lister) error {
	var err error
	t.plain, err = t.recalls(ctx, counts)
	if err != nil || t.Orders == 0 {
		return err
	}
	if err := t.judge(ctx, bestSellersRow, best); err != nil {
		return err
	}
	t.Rows = append(t.Rows, scoreOf(plainCountsRow, t.plain, t.plain))
	return nil
}

func (t *Task) judge(ctx context.Context, name string, from lister) error {
	recalls, err := t.recalls(ctx, from)
	if err == nil && t.Orders > 0 {
		t.Rows = append(t.Rows, scoreOf(name, recalls, t.plain))
	}
	return err
}

func (t *Task) recalls(ctx context.Context, from lister) ([]float64, error) {
	recalls := make([]float64, 0, len(t.questions))
	for _, asked := range t.questions {
		list, err := from.list(ctx, asked)
		if err != nil {
			return nil, err
		}
		recalls = append(recalls, recall.Found(asked.sought, list))
	}
	return recalls, ctx.Err()
}
