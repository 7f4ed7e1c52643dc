package clusterexporter

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"helioscope/pipelines/store"
	"helioscope/platform/solrapi"
)

var (
	storeUp           = newMetric("helio_store_up", "1 while the store answers and each of its shards has an active leader.")
	storeDamaged      = newMetric("helio_store_part_damaged", "1 for a collection of the store whose index does not open.", "part")
	diskAvailable     = newMetric("helio_meta_disk_available_bytes", "Free space on the file system that holds the meta node's data.")
	diskUsed          = newMetric("helio_meta_disk_used_bytes", "Used space on the file system that holds the meta node's data.")
	certificateExpiry = newMetric("helio_certificate_expiry_timestamp_seconds", "When a certificate that the meta node relies on expires.", "source", "subject")
)

type metaNode struct {
	config Config
	store  *solrapi.Client
}

func (m metaNode) collect(ctx context.Context, patience time.Duration, out *samples) error {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(m.config.DataDir, &stat); err != nil {
		return fmt.Errorf("read the free space of %s: %w", m.config.DataDir, err)
	}
	out.add(diskAvailable, float64(stat.Bavail)*float64(stat.Bsize))
	out.add(diskUsed, float64(stat.Blocks-stat.Bfree)*float64(stat.Bsize))

	served := make(chan []*x509.Certificate, 1)
	go func() { served <- m.storeCertificates(ctx, patience) }()
	survey := m.store.Survey(ctx, patience, solrapi.Survey{})
	out.flag(storeUp, storeServes(survey))
	for name, collection := range survey.Collections {
		if store.IsDamaged(collection) {
			out.flag(storeDamaged, true, name)
		}
	}
	addExpiries("store.urls", <-served, out)
	for source, path := range m.config.Certificates {
		content, err := os.ReadFile(path)
		if err != nil {
			return fmt.Errorf("read %s: %w", source, err)
		}
		addExpiries(source, parseCertificates(content), out)
	}
	return nil
}

// storeServes does not count a damaged part against the store, which goes on without it.
func storeServes(survey solrapi.Survey) bool {
	for name, collection := range survey.Collections {
		if !store.Owns(collection) || store.IsSetAside(collection) || store.IsDamaged(collection) {
			continue
		}
		health := survey.Health(name)
		if health != solrapi.Healthy && health != solrapi.Degraded {
			return false
		}
	}
	return survey.Fresh
}

// storeCertificates are those that the nodes of an external store present, whether or not they are still valid.
func (m metaNode) storeCertificates(ctx context.Context, patience time.Duration) (found []*x509.Certificate) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, address := range m.config.Store.URLs {
		if !strings.HasPrefix(address, "https://") {
			continue
		}
		node := solrapi.New(address)
		node.Transport.TLSClientConfig, node.Transport.DisableKeepAlives = m.store.Transport.TLSClientConfig, true
		response, err := node.Open(ctx, solrapi.Request{Path: "admin/info/health"})
		refused, ok := errors.AsType[*tls.CertificateVerificationError](err)
		if ok {
			found = append(found, refused.UnverifiedCertificates...)
		} else if err == nil {
			if response.TLS != nil {
				found = append(found, response.TLS.PeerCertificates...)
			}
			_ = response.Body.Close()
		}
	}
	return found
}

func parseCertificates(content []byte) (found []*x509.Certificate) {
	content = []byte(strings.TrimPrefix(string(content), "\ufeff"))
	for block, rest := pem.Decode(content); block != nil; block, rest = pem.Decode(rest) {
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err == nil {
			found = append(found, certificate)
		}
	}
	return found
}

// addExpiries gives a subject's latest certificate, as a renewed authority stands beside its old self for a while.
func addExpiries(source string, certificates []*x509.Certificate, out *samples) {
	latest := map[string]int64{}
	for _, certificate := range certificates {
		subject := certificate.Subject.String()
		latest[subject] = max(latest[subject], certificate.NotAfter.Unix())
	}
	for subject, expiry := range latest {
		out.add(certificateExpiry, float64(expiry), source, subject)
	}
}
