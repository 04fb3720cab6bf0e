//! An ordinary program on async-openai. Only OPENAI_BASE_URL, which names `decider proxy`, differs.

use async_openai::Client;
use async_openai::types::chat::{ChatCompletionRequestUserMessage, CreateChatCompletionRequestArgs};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let request = CreateChatCompletionRequestArgs::default()
        .model("gpt-4o-mini")
        .messages([ChatCompletionRequestUserMessage::from("Say hello").into()])
        .build()?;
    let completion = Client::new().chat().create(request).await?;
    for choice in completion.choices {
        println!("{}", choice.message.content.unwrap_or_default());
    }
    Ok(())
}
