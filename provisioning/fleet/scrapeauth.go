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
	// The least cost is enough for 128 random bits.
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost)
	meta.Secrets[scrapeSecret], meta.Secrets[scrapeHashSecret] = password, string(hash)
	return err
}

// ScrapeAccess is how a meta node gets into the exporters on other hosts. It is empty for one that is closed to them.
func ScrapeAccess(meta *cluster.Cluster) solrapi.Access {
	if meta.Secrets[scrapeSecret] == "" {
		return solrapi.Access{}
	}
	return solrapi.Access{Username: "prometheus", Password: meta.Secrets[scrapeSecret], Authority: meta.Certificate(cluster.Authority).Certificate}
}

// guardOf is what a member's exporter asks of a scrape: nothing, if the meta node is on the same machine.
func guardOf(env lifecycle.Environment, site service.Site) (service.Guard, error) {
	if !env.Cluster.Remote() || env.Cluster.Role == cluster.Meta {
		return service.Guard{}, nil
	}
	if err := CheckAttach(env.Home, env.Cluster, env.Cluster.Meta); err != nil {
		return service.Guard{}, err
	}
	meta, err := env.Find(env.Cluster.Meta)
	if err != nil {
		return service.Guard{}, err
	}
	return service.Guard{TLS: env.Cluster.Certificate(site.Name), Access: ScrapeAccess(meta), PasswordHash: meta.Secrets[scrapeHashSecret]}, nil
}
