package service

import (
	_ "embed"
	"fmt"

	"google.golang.org/grpc"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1alpha"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

// commentedAPI is the API's descriptor with its comments, which generated Go code
// leaves out. They make `grpcurl describe` a manual. `make generate` writes the file.
//
//go:embed decider.binpb
var commentedAPI []byte

// registerReflection serves both versions of reflection, since ghz and older tools know only the first.
func registerReflection(server *grpc.Server) {
	options := reflection.ServerOptions{Services: server, DescriptorResolver: mustDescribe()}
	grpc_reflection_v1.RegisterServerReflectionServer(server, reflection.NewServerV1(options))
	grpc_reflection_v1alpha.RegisterServerReflectionServer(server, reflection.NewServer(options))
}

// mustDescribe returns every proto file in the program, with the API's replaced by its commented copy.
func mustDescribe() *protoregistry.Files {
	set := &descriptorpb.FileDescriptorSet{}
	if err := proto.Unmarshal(commentedAPI, set); err != nil {
		panic(fmt.Errorf("decider.binpb: %w", err))
	}
	protoregistry.GlobalFiles.RangeFiles(func(file protoreflect.FileDescriptor) bool {
		if file.Path() != set.File[0].GetName() {
			set.File = append(set.File, protodesc.ToFileDescriptorProto(file))
		}
		return true
	})
	files, err := protodesc.NewFiles(set)
	if err != nil {
		panic(fmt.Errorf("decider.binpb: %w", err))
	}
	return files
}
