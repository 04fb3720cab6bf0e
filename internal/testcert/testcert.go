// Package testcert makes the certificates that tests of TLS need.
package testcert

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// Write fills dir with NAME.pem and NAME.key for ca, for server and client, which ca
// signs, and for stranger, another CA. They are for localhost and 127.0.0.1, and last an hour.
func Write(dir string) error {
	var ca *x509.Certificate
	var caKey *ecdsa.PrivateKey
	var problems []error
	for _, name := range []string{"stranger", "ca", "server", "client"} {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		if err != nil {
			return err
		}
		cert := &x509.Certificate{
			Subject:   pkix.Name{CommonName: name},
			NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
			DNSNames: []string{"localhost"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		}
		if name == "stranger" || name == "ca" {
			cert.IsCA, cert.BasicConstraintsValid, cert.KeyUsage = true, true, x509.KeyUsageCertSign
			ca, caKey = cert, key
		}
		certDER, certErr := x509.CreateCertificate(rand.Reader, cert, ca, &key.PublicKey, caKey)
		keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
		problems = append(problems, certErr, keyErr,
			writePEM(filepath.Join(dir, name+".pem"), "CERTIFICATE", certDER),
			writePEM(filepath.Join(dir, name+".key"), "PRIVATE KEY", keyDER))
	}
	return errors.Join(problems...)
}

func writePEM(path, kind string, der []byte) error {
	return os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600)
}
