//go:build js && wasm

package main

import (
	"time"

	"github.com/syumai/workers/cloudflare/kv"
)

// kvStore is a service.Store.
type kvStore struct{ namespace *kv.Namespace }

func (s kvStore) Get(key string) ([]byte, error) {
	const missing = "<null>" // how the library spells it; every real value is a JSON object
	value, err := s.namespace.GetString(key, nil)
	if err != nil || value == missing {
		return nil, err
	}
	return []byte(value), nil
}

func (s kvStore) Put(key string, value []byte, expires time.Time) error {
	const shortestLife = time.Minute // that KV accepts
	life := max(time.Until(expires), shortestLife)
	return s.namespace.PutString(key, string(value), &kv.PutOptions{ExpirationTTL: int(life.Seconds())})
}

func (s kvStore) Keys(prefix string) (keys []string, err error) {
	for page := new(kv.ListResult); !page.ListComplete; {
		page, err = s.namespace.List(&kv.ListOptions{Prefix: prefix, Cursor: page.Cursor})
		if err != nil {
			return nil, err
		}
		for _, key := range page.Keys {
			keys = append(keys, key.Name)
		}
	}
	return keys, nil
}

// Delete stays within the 1,000 calls to KV that a request may make. Any further keys are left to expire.
func (s kvStore) Delete(prefix string) error {
	const most = 900
	keys, err := s.Keys(prefix)
	if err != nil {
		return err
	}
	for _, key := range keys[:min(len(keys), most)] {
		if err := s.namespace.Delete(key); err != nil {
			return err
		}
	}
	return nil
}
