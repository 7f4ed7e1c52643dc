// Package jmxexporter puts Prometheus's jmx_exporter into a Solr node.
package jmxexporter

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"math/rand/v2"
	"slices"

	"software.sslmate.com/src/go-pkcs12"

	"helioscope/platform/service"
)

var (
	//go:embed all:dist
	built embed.FS
	//go:embed jmx_exporter.yaml
	config []byte
	//go:embed jmx_exporter.policy.tmpl
	policyTemplate string
	//go:embed guard.yaml.tmpl
	guardTemplate string
)

// The name of the exporter's port on a Solr member, and the number that it gets if that is free.
const (
	Port          = "jmx_exporter"
	PreferredPort = 9404
)

// Addon returns what the exporter adds to a Solr node.
func Addon(site service.Site, guard service.Guard) (service.Addon, error) {
	const jarFile, configFile, keyStoreFile = "lib/jmx_prometheus_javaagent.jar", "jmx_exporter.yaml", "jmx_exporter.p12"
	jar, err := service.Built(built, "dist/jmx_prometheus_javaagent.jar")
	if err != nil {
		return service.Addon{}, err
	}
	files := []service.File{{Name: jarFile, Content: jar}, {Name: configFile, Content: config}}
	paths := map[string]string{"Jar": site.Path(jarFile), "Config": site.Path(configFile), "KeyStore": ""}
	if guard.On() {
		paths["KeyStore"] = site.Path(keyStoreFile)
		store, err := keyStore(guard)
		if err != nil {
			return service.Addon{}, err
		}
		guarded := service.Render(guardTemplate, map[string]string{
			"Username": guard.Username, "Password": guard.Password, "KeyStore": paths["KeyStore"],
		})
		files[1].Content, files[1].Secret = slices.Concat(config, guarded), true
		files = append(files, service.File{Name: keyStoreFile, Content: store, Secret: true})
	}
	return service.Addon{
		Files:       files,
		JavaOptions: []string{fmt.Sprintf("-javaagent:%s=%s:%s", site.Path(jarFile), site.Listen(Port), site.Path(configFile))},
		Grants:      service.Render(policyTemplate, paths),
	}, nil
}

// keyStore takes its salts from the key, since a file that differed each time would restart Solr each time.
func keyStore(guard service.Guard) ([]byte, error) {
	pair, err := guard.TLS.Parse()
	if err != nil {
		return nil, fmt.Errorf("its certificate is missing or damaged (%w); `helio start` makes a new one", err)
	}
	salts := rand.NewChaCha8(sha256.Sum256([]byte(guard.TLS.Key)))
	return pkcs12.Modern2023.WithRand(salts).Encode(pair.PrivateKey, pair.Leaf, nil, guard.Password)
}
