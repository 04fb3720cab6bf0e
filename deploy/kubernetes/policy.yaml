# The policy of deployment.yaml and sidecar.yaml. Edit it and apply it again: no pod restarts.
apiVersion: v1
kind: ConfigMap
metadata:
  name: decider-policy
data:
  policy.yaml: |
    retry:
      extends: builtin
      errorPolicies: []
