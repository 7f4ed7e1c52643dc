package fleet

import (
	"crypto/rand"

	"golang.org/x/crypto/bcrypt"

	"helioscope/platform/cluster"
	"helioscope/platform/service"
	"helioscope/platform/solrapi"
	"helioscope/provisioning/lifecycle"
)

const scrapeSecret, scrapeHashSecret = "scrape_password", "scrape_password_bcrypt"

// GenerateScrapeLogin gives a meta node the login that the exporters on other hosts ask for, once.
func GenerateScrapeLogin(meta *cluster.Cluster) error {
	if meta.Secrets[scrapeSecret] != "" && meta.Secrets[scrapeHashSecret] != "" {
		return nil
	}
	password := rand.Text()
	// A password of 128 random bits cannot be guessed, so bcrypt's lowest cost is enough.
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost)
	meta.Secrets[scrapeSecret], meta.Secrets[scrapeHashSecret] = password, string(hash)
	return err
}

// ScrapeAccess is a meta node's login to the exporters on other hosts. It is empty for a meta node that is closed to other hosts.
func ScrapeAccess(meta *cluster.Cluster) solrapi.Access {
	if meta.Secrets[scrapeSecret] == "" {
		return solrapi.Access{}
	}
	authority := meta.Certificate(cluster.Authority).Certificate
	return solrapi.Access{Username: "prometheus", Password: meta.Secrets[scrapeSecret], Authority: authority}
}

// exportersAreGuarded reports whether a cluster's exporters ask for TLS and a login. A meta node's are on its own loopback.
func exportersAreGuarded(c *cluster.Cluster) bool {
	return c.Needs(cluster.Authentication) && c.Role != cluster.Meta
}

// guardOf returns the certificate and the login of a member's exporter, or the zero Guard if it needs none.
func guardOf(env lifecycle.Environment, site service.Site) (service.Guard, error) {
	c := env.Cluster
	if !exportersAreGuarded(c) {
		return service.Guard{}, nil
	}
	if err := CheckAttach(env.Home, c, c.Meta); err != nil {
		return service.Guard{}, err
	}
	meta, err := env.Find(c.Meta)
	if err != nil {
		return service.Guard{}, err
	}
	return service.Guard{
		TLS: c.Certificate(site.Name), Access: ScrapeAccess(meta), PasswordHash: meta.Secrets[scrapeHashSecret],
	}, nil
}
