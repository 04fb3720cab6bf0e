# Replicas that many agents share. It needs policy.yaml and a Secret named decider-tokens.
# Give clients DECIDER_ADDR=dns:///decider:7429 and DECIDER_TOKEN.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: decider
spec:
  replicas: 3
  selector:
    matchLabels: {app.kubernetes.io/name: decider}
  # A client looks the name up again when a connection ends, and may get an answer
  # that is 30 s old. A slow rollout leaves it a live replica all along.
  minReadySeconds: 35
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: decider}
    spec:
      automountServiceAccountToken: false
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: decider}
      containers:
        - name: decider
          image: registry.example.com/decider:latest # yours, built from deploy/Dockerfile
          args:
            - serve
            - --listen=:7429
            - --http-listen=:7430
            - --policy=/etc/decider/policy/policy.yaml
            - --tokens-file=/etc/decider/tokens/tokens
            - --drain-delay=5s
            - --log-format=json
          ports:
            - {name: grpc, containerPort: 7429}
            - {name: http, containerPort: 7430}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts: # never with subPath, which stops updates
            - {name: policy, mountPath: /etc/decider/policy, readOnly: true}
            - {name: tokens, mountPath: /etc/decider/tokens, readOnly: true}
      volumes:
        - {name: policy, configMap: {name: decider-policy}}
        - {name: tokens, secret: {secretName: decider-tokens}}
---
apiVersion: v1
kind: Service
metadata:
  name: decider
  labels: {app.kubernetes.io/name: decider}
spec:
  clusterIP: None # clients see every replica, and spread their calls over them
  selector: {app.kubernetes.io/name: decider}
  ports:
    - {name: grpc, port: 7429}
    - {name: http, port: 7430}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: decider
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: decider}
