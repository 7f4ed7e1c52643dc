// Package appender puts the Log4j AMQP appender, whose Java source is in this folder, into a Solr node.
package appender

import (
	"embed"

	"helioscope/pipelines/rabbitmq"
	"helioscope/platform/service"
)

var (
	//go:embed all:dist
	built embed.FS
	//go:embed log4j2-helio.xml.tmpl
	configTemplate string
	//go:embed appender.policy.tmpl
	policyTemplate string
	//go:embed jetty-helio.xml
	jettyConfig []byte
)

const (
	jarFile       = "lib/helio-log4j-appender.jar"
	configFile    = "log4j2-helio.xml"
	jettyFile     = "jetty-helio.xml"
	passwordFile  = "amqp-password"
	authorityFile = "helio-ca.pem"
	spoolDir      = "spool"
)

// Options say where a node's logs go and how they are labelled.
type Options struct {
	Broker        rabbitmq.Account
	Cluster, Node string
	Level         string
	SpoolSize     uint64
	// Authority is the certificate, in PEM, of the authority that signed the broker's. With one, the appender uses TLS.
	Authority string
	// SpoolInLogs puts the spool in Solr's log folder, for a Solr whose policy has none of the add-on's grants.
	SpoolInLogs bool
}

// Addon returns what the appender adds to a Solr node.
func Addon(site service.Site, options Options) (service.Addon, error) {
	jar, err := service.Built(built, "dist/helio-log4j-appender.jar")
	if err != nil {
		return service.Addon{}, err
	}
	data := struct {
		Options
		Site                                               service.Site
		Jar, Config, PasswordFile, AuthorityFile, SpoolDir string
	}{options, site, site.Path(jarFile), site.Path(configFile), site.Path(passwordFile), site.Path(authorityFile), site.Path(spoolDir)}
	files := []service.File{
		{Name: jarFile, Content: jar},
		{Name: configFile, Content: service.Render(configTemplate, data)},
		{Name: jettyFile, Content: jettyConfig},
		{Name: passwordFile, Content: []byte(options.Broker.Password + "\n"), Secret: true},
	}
	if options.Authority != "" {
		files = append(files, service.File{Name: authorityFile, Content: []byte(options.Authority)})
	}
	return service.Addon{
		Dirs:         []string{spoolDir},
		Files:        files,
		Jars:         []string{data.Jar},
		Log4jConfigs: []string{data.Config},
		JettyConfigs: []string{site.Path(jettyFile)},
		Grants:       service.Render(policyTemplate, data),
	}, nil
}
