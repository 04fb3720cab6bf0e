package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
)

// Version is a hash of what the policy says. Comments, layout, encoding and the
// ignored keys of another program's settings do not change it.
func (f *File) Version() string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(f) // A valid File holds nothing that JSON lacks.
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// MarshalJSON writes the settings as [File.Version] hashes them: those that are set,
// in the order of settingKeys, each under its key with a capital letter.
func (s Settings) MarshalJSON() ([]byte, error) {
	type hashed struct {
		Value any    `json:"Value"`
		Layer string `json:"Layer"`
	}
	var members []string
	for _, key := range settingKeys {
		value, origin := key.get(&s)
		if !origin.IsSet() || origin.Implied {
			continue
		}
		text, err := json.Marshal(hashed{value, origin.String()})
		if err != nil {
			return nil, err
		}
		members = append(members, `"`+strings.ToUpper(key.name[:1])+key.name[1:]+`":`+string(text))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}
