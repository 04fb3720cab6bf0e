package example;

import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.models.chat.completions.ChatCompletion;
import com.openai.models.chat.completions.ChatCompletionCreateParams;

/** An ordinary program on the OpenAI SDK. Only OPENAI_BASE_URL, which names `decider proxy`, differs. */
public final class ThroughProxy {
  public static void main(String[] args) {
    OpenAIClient client = OpenAIOkHttpClient.fromEnv();
    try {
      ChatCompletionCreateParams params =
          ChatCompletionCreateParams.builder().model("gpt-4o-mini").addUserMessage("Say hello").build();
      ChatCompletion completion = client.chat().completions().create(params);
      System.out.println(completion.choices().get(0).message().content().orElse(""));
    } finally {
      client.close();
    }
  }
}
