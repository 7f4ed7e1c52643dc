//go:build hosts

package hosts

import (
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"helioscope/e2e/stack"
)

// cloud is moto and one machine, in a network namespace that leads nowhere else.
// Every address that moto makes up is that machine's.
type cloud struct {
	*machine
	api *ec2.Client
	namespace
	endpoint string
}

const cloudRegion = "eu-west-1"

func newCloud(t *testing.T) *cloud {
	c := &cloud{machine: newMachine(t), namespace: newNamespace(t)}
	c.configure(t, "ip route add local default dev lo")

	const moto = "127.0.0.1:5000"
	shell{env: []string{"AWS_EC2_METADATA_DISABLED=true", "MOTO_EC2_LOAD_DEFAULT_AMIS=false"}}.
		daemon(t, c.within(os.Getenv("HELIO_TEST_MOTO"), "--host", "127.0.0.1", "--port", "5000")...)
	transport := &http.Transport{DialContext: c.dial}
	c.api = ec2.New(ec2.Options{
		Region: cloudRegion, BaseEndpoint: aws.String("http://" + moto), HTTPClient: &http.Client{Transport: transport},
		Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""), Retryer: aws.NopRetryer{},
	})
	await(t, func() error {
		_, err := c.api.DescribeKeyPairs(t.Context(), nil)
		return err
	})

	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: moto})
	proxy.Transport = transport
	front := &httptest.Server{Config: &http.Server{Handler: c.asCloudInit(proxy)}}
	check(t, c.enter(func() (err error) {
		front.Listener, err = new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		return err
	}))
	front.Start()
	t.Cleanup(front.Close)
	c.endpoint = front.URL
	return c
}

// asCloudInit does what a real machine's first boot would: it installs the cluster's key, and shows the host's.
func (c *cloud) asCloudInit(moto http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		switch r.PostForm.Get("Action") {
		case "GetConsoleOutput":
			key, _ := os.ReadFile(c.root + "/etc/ssh/ssh_host_ed25519_key.pub")
			console := fmt.Appendf(nil, "-----BEGIN SSH HOST KEY KEYS-----\n%s-----END SSH HOST KEY KEYS-----\n", key)
			encoded := base64.StdEncoding.EncodeToString(console)
			fmt.Fprintf(w, "<GetConsoleOutputResponse><output>%s</output></GetConsoleOutputResponse>", encoded)
			return
		case "ImportKeyPair":
			key, _ := base64.StdEncoding.DecodeString(r.PostForm.Get("PublicKeyMaterial"))
			path := c.root + "/home/admin/.ssh/authorized_keys"
			others, _ := os.ReadFile(path)
			_ = os.WriteFile(path, append(others, key...), 0o644)
		}
		again, _ := http.NewRequestWithContext(r.Context(), r.Method, r.URL.String(), strings.NewReader(r.PostForm.Encode()))
		again.Header = r.Header
		moto.ServeHTTP(w, again)
	})
}

// addInstanceProfile calls IAM without its SDK, which helio has no use for. moto tells the service by the signature's scope.
func (c *cloud) addInstanceProfile(t *testing.T, name string) {
	form := url.Values{"Action": {"CreateInstanceProfile"}, "Version": {"2010-05-08"}, "InstanceProfileName": {name}}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.endpoint, strings.NewReader(form.Encode()))
	check(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/iam/aws4_request, Signature=0")
	response, err := (&http.Client{Transport: &http.Transport{DialContext: c.dial, DisableKeepAlives: true}}).Do(request)
	check(t, err)
	defer response.Body.Close()
	check(t, stack.Equal("IAM's status", response.StatusCode, http.StatusOK))
}

func (c *cloud) newOperator(t *testing.T, name string) operator {
	return newOperator(t, c.namespace, name, "AWS_ENDPOINT_URL="+c.endpoint, "AWS_REGION="+cloudRegion, "AWS_PROFILE=",
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull)
}
