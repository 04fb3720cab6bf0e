package example;

import io.github.retrydecider.decider.v1.Action;
import io.github.retrydecider.decider.v1.DecideRequest;
import io.github.retrydecider.decider.v1.DecideResponse;
import io.github.retrydecider.decider.v1.DeciderServiceGrpc;
import io.github.retrydecider.decider.v1.DeciderServiceGrpc.DeciderServiceBlockingStub;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** A retry loop of your own, on stubs generated from decider.proto. */
public final class StubLoop {
  private static final String MODEL = "gpt-4o-mini";
  private static final int MAX_BODY_CHARS = 65_536;
  /** The response headers that the decider reads. Others may hold cookies. */
  private static final Pattern USEFUL_HEADER =
      Pattern.compile("(?i).*(retry|ratelimit).*|date|x-amzn-errortype|cf-mitigated");

  private static final HttpClient HTTP = HttpClient.newHttpClient();

  public static void main(String[] args) throws IOException, InterruptedException {
    String baseUrl = System.getenv().getOrDefault("OPENAI_BASE_URL", "https://api.openai.com/v1");
    String body = """
        {"model": "%s", "messages": [{"role": "user", "content": "Say hello"}]}""".formatted(MODEL);
    HttpRequest request = HttpRequest.newBuilder(URI.create(baseUrl + "/chat/completions"))
        .header("authorization", "Bearer " + System.getenv("OPENAI_API_KEY"))
        .header("content-type", "application/json")
        .timeout(Duration.ofMinutes(10))
        .POST(HttpRequest.BodyPublishers.ofString(body))
        .build();

    String address = System.getenv().getOrDefault("DECIDER_ADDR", "127.0.0.1:7429");
    ManagedChannel channel = Grpc.newChannelBuilder(address, InsecureChannelCredentials.create()).build();
    try {
      System.out.println(sendWithRetries(DeciderServiceGrpc.newBlockingStub(channel), request));
    } finally {
      channel.shutdownNow();
    }
  }

  /** Returns the body of the first success, or throws the provider's last error. */
  static String sendWithRetries(DeciderServiceBlockingStub decider, HttpRequest request)
      throws IOException, InterruptedException {
    String requestId = UUID.randomUUID().toString();
    long startNanos = System.nanoTime();
    String history = "";

    for (int attempt = 1; ; attempt++) {
      DecideRequest.Builder failure = DecideRequest.newBuilder();
      IOException error;
      try {
        HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() < 400) {
          return response.body();
        }
        describe(response, failure);
        error = new IOException("status " + response.statusCode() + ": " + response.body());
      } catch (IOException noResponse) {
        failure.setError(causes(noResponse));
        error = noResponse;
      }
      failure
          .setAttempt(attempt)
          .setHistory(history)
          .setRequestId(requestId)
          .setProvider(request.uri().getHost())
          .setModel(MODEL)
          .setElapsedMs((int) TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos));

      DecideResponse decision;
      try {
        // Waiting for the connection rides out a restart of the decider.
        decision = decider.withWaitForReady().withDeadlineAfter(10, TimeUnit.SECONDS).decide(failure.build());
      } catch (StatusRuntimeException noDecision) {
        error.addSuppressed(noDecision);
        throw error;
      }
      System.err.println(decision.getMessage());
      if (decision.getAction() != Action.ACTION_RETRY) {
        throw error;
      }
      history = decision.getHistory();
      Thread.sleep(Integer.toUnsignedLong(decision.getDelayMs()));
    }
  }

  private static void describe(HttpResponse<String> response, DecideRequest.Builder failure) {
    String body = response.body();
    failure.setStatus(response.statusCode()).setBody(body.substring(0, Math.min(body.length(), MAX_BODY_CHARS)));
    response.headers().map().forEach((name, values) -> {
      if (USEFUL_HEADER.matcher(name).matches()) {
        failure.putHeaders(name, values.get(0));
      }
    });
  }

  private static String causes(Throwable error) {
    return error.getCause() == null ? error.toString() : error + "\ncaused by " + causes(error.getCause());
  }
}
