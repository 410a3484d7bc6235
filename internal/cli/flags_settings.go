package cli

import (
	"fmt"
	"reflect"

	"github.com/spf13/pflag"

	"recs/internal/lists/settings"
)

// settingsFlags are the flags of settingsTable on one command. Only those that are given replace what the cluster
// keeps, and so the zero value changes nothing.
type settingsFlags struct {
	// given are the defaults, with the value of each flag that has a field.
	given settings.Settings
	flags []*settingFlag
}

// settingFlag is one setting's flag on one command.
type settingFlag struct {
	setting setting
	flag    *pflag.Flag
	// texts are the value of a setting that has a parse.
	texts []string
}

func (f *settingsFlags) add(flags *pflag.FlagSet) {
	f.given = settings.Defaults()
	for _, s := range settingsTable {
		defined := &settingFlag{setting: s}
		if s.parse != nil {
			flags.StringSliceVar(&defined.texts, s.name, nil, s.usage)
		} else {
			defineField(flags, s, s.field(&f.given))
		}
		defined.flag = flags.Lookup(s.name)
		f.flags = append(f.flags, defined)
	}
}

// addHidden is for commands whose help would drown in flags that `recs sync --help` explains.
func (f *settingsFlags) addHidden(flags *pflag.FlagSet) {
	f.add(flags)
	for _, defined := range f.flags {
		defined.flag.Hidden = true
	}
}

func defineField(flags *pflag.FlagSet, s setting, field any) {
	switch field := field.(type) {
	case *string:
		flags.StringVar(field, s.name, *field, s.usage)
	case *bool:
		flags.BoolVar(field, s.name, *field, s.usage)
	case *int:
		flags.IntVar(field, s.name, *field, s.usage)
	case *float64:
		flags.Float64Var(field, s.name, *field, s.usage)
	case *[]string:
		flags.StringSliceVar(field, s.name, *field, s.usage)
	case pflag.Value:
		flags.Var(field, s.name, s.usage)
	default:
		panic(fmt.Sprintf("the setting %s is a %T, for which there is no kind of flag", s.name, field))
	}
}

// change is what the flags, and the pins of recs.yaml, do to the kept settings. It checks them with no cluster.
func (f *settingsFlags) change(file sections) (settings.Change, error) {
	var changes []settings.Change
	for _, defined := range f.flags {
		if !defined.flag.Changed {
			continue
		}
		change, err := f.changeOf(defined)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	if file.pins != nil {
		changes = append(changes, func(kept *settings.Settings) { kept.Pins = *file.pins })
	}

	all := func(kept *settings.Settings) {
		for _, change := range changes {
			change(kept)
		}
	}
	if _, err := settings.Defaults().With(all); err != nil {
		return nil, asUsage(err)
	}
	return all, nil
}

func (f *settingsFlags) changeOf(defined *settingFlag) (settings.Change, error) {
	s := defined.setting
	if s.parse != nil {
		return s.parse(defined.texts)
	}
	given := s.valueIn(&f.given)
	return func(kept *settings.Settings) { s.valueIn(kept).Set(given) }, nil
}

// valueIn is the field of a setting that has one.
func (s setting) valueIn(all *settings.Settings) reflect.Value {
	return reflect.ValueOf(s.field(all)).Elem()
}

// nonZeroWeights names the weights that ask for something. A weight of 0 asks for none, which every ranking grants.
func (f *settingsFlags) nonZeroWeights() []string {
	return settingNames(func(s setting) bool {
		return s.noEffect&unweighted != 0 && !s.valueIn(&f.given).IsZero()
	})
}

// settingsWithNoEffect names the settings that have no effect in a situation.
func settingsWithNoEffect(situation situations) []string {
	return settingNames(func(s setting) bool { return s.noEffect&situation != 0 })
}

func allSettings() []string {
	return settingNames(func(setting) bool { return true })
}

func settingNames(wanted func(setting) bool) []string {
	var names []string
	for _, s := range settingsTable {
		if wanted(s) {
			names = append(names, s.name)
		}
	}
	return names
}
