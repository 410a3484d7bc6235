package peers

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/stretchr/testify/require"
)

// The keys and the bucket of a Seaweed.
const (
	S3AccessKey = "peer-access-key"
	S3SecretKey = "peer-secret-key"
	S3Bucket    = "archive"
)

// Seaweed is SeaweedFS, serving S3.
type Seaweed struct {
	Client *minio.Client

	tb        testing.TB
	address   string
	arguments []string
	process   *Process
}

// StartSeaweed returns once its bucket takes files.
func StartSeaweed(tb testing.TB) *Seaweed {
	tb.Helper()
	port := FreePort(tb)
	dir := tb.TempDir()
	s := &Seaweed{tb: tb, address: fmt.Sprintf("127.0.0.1:%d", port)}
	s.arguments = []string{
		"server", "-dir=" + dir, "-ip=127.0.0.1", "-master.telemetry=false", "-master.volumeSizeLimitMB=64",
		"-volume.max=100", "-volume.minFreeSpace=0", "-s3", "-s3.port.iceberg=0", fmt.Sprintf("-s3.port=%d", port),
		"-filer.localSocket=" + filepath.Join(dir, "filer.sock"), "-s3.localSocket=" + filepath.Join(dir, "s3.sock"),
	}
	for _, flag := range []string{
		"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc",
		"s3.port.grpc",
	} {
		s.arguments = append(s.arguments, fmt.Sprintf("-%s=%d", flag, FreePort(tb)))
	}
	client, err := minio.New(s.address, &minio.Options{
		Creds:      credentials.NewStaticV4(S3AccessKey, S3SecretKey, ""),
		Region:     "us-east-1",
		MaxRetries: 1,
	})
	require.NoError(tb, err)
	s.Client = client
	s.Restart()
	return s
}

// Kill gives the server no warning.
func (s *Seaweed) Kill() {
	s.process.Kill()
}

// Restart brings a killed server back, with its files and its address.
func (s *Seaweed) Restart() {
	s.tb.Helper()
	weed := filepath.Join(Conda(s.tb, "seaweedfs=4.18"), "bin", "weed")
	command := exec.CommandContext(s.tb.Context(), weed, s.arguments...)
	command.Env = []string{
		"AWS_ACCESS_KEY_ID=" + S3AccessKey, "AWS_SECRET_ACCESS_KEY=" + S3SecretKey, "AWS_EC2_METADATA_DISABLED=true",
	}
	s.process = Start(s.tb, command)
	s.process.Await(s.takesFiles)
}

func (s *Seaweed) takesFiles() bool {
	ctx, cancel := context.WithTimeout(s.tb.Context(), 5*time.Second)
	defer cancel()
	// After a restart the bucket is there already.
	_ = s.Client.MakeBucket(ctx, S3Bucket, minio.MakeBucketOptions{})
	_, err := s.Client.PutObject(ctx, S3Bucket, "ready", strings.NewReader("x"), 1, minio.PutObjectOptions{})
	return err == nil
}

// URL is that of a folder in the bucket, such as "shop/events".
func (s *Seaweed) URL(folder string) string {
	return fmt.Sprintf("s3://%s/%s?endpoint=http://%s", S3Bucket, folder, s.address)
}

// Files gives the contents of every file under a folder, by their paths within it.
// An old version has "@" and its id after its path.
func (s *Seaweed) Files(tb testing.TB, folder string) map[string]string {
	tb.Helper()
	files := make(map[string]string)
	listing := minio.ListObjectsOptions{Prefix: folder + "/", Recursive: true, WithVersions: true}
	for listed := range s.Client.ListObjectsIter(tb.Context(), S3Bucket, listing) {
		require.NoError(tb, listed.Err)
		if listed.IsDeleteMarker || strings.HasSuffix(listed.Key, "/") {
			continue
		}
		name := strings.TrimPrefix(listed.Key, listing.Prefix)
		var version minio.GetObjectOptions
		if !listed.IsLatest {
			name += "@" + listed.VersionID
			version.VersionID = listed.VersionID
		}
		object, err := s.Client.GetObject(tb.Context(), S3Bucket, listed.Key, version)
		require.NoError(tb, err)
		content, err := io.ReadAll(object)
		require.NoError(tb, err)
		require.NoError(tb, object.Close())
		files[name] = string(content)
	}
	return files
}
