# A decider inside each agent's pod, where clients find it at their default address.
# It needs policy.yaml and Kubernetes 1.29 or later.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: agent
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: agent}
  template:
    metadata:
      labels: {app.kubernetes.io/name: agent}
    spec:
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        - name: decider
          image: registry.example.com/decider:latest # yours, built from deploy/Dockerfile
          restartPolicy: Always # it starts before the agent and stops after it
          # Only this pod can call it. For Prometheus to scrape it, use
          # --http-listen=:7430 with --tokens-file or --allow-unauthenticated.
          args:
            - serve
            - --listen=127.0.0.1:7429
            - --http-listen=127.0.0.1:7430
            - --policy=/etc/decider/policy/policy.yaml
            - --drain-delay=0
            - --log-format=json
          # The kubelet's own probes cannot reach loopback.
          startupProbe:
            exec: {command: [/decider, health]}
            periodSeconds: 1
            timeoutSeconds: 6
            failureThreshold: 30
          livenessProbe:
            exec: {command: [/decider, health]}
            timeoutSeconds: 6
          resources:
            requests: {cpu: 10m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts: # never with subPath, which stops updates
            - {name: policy, mountPath: /etc/decider/policy, readOnly: true}
      containers:
        - name: agent
          image: registry.example.com/agent:latest # your agent
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
      volumes:
        - {name: policy, configMap: {name: decider-policy}}
