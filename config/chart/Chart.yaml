apiVersion: v2
name: ecrmux
description: Lets teams share an Amazon ECR registry's one replication configuration
type: application
version: 0.1.0
appVersion: v0.1.0
kubeVersion: ">=1.30.0-0"
home: https://github.com/ecrmux/ecrmux
keywords: [aws, ecr, replication, multi-tenancy]
annotations:
  artifacthub.io/license: Apache-2.0
