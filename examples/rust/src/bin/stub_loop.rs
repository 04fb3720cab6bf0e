//! A retry loop of your own, on stubs generated from decider.proto.

use std::env;
use std::error::Error;
use std::time::{Duration, Instant};

use api::decider_service_client::DeciderServiceClient;
use api::{Action, DecideRequest, DecideResponse};
use tonic::transport::{Channel, Endpoint};

mod api {
    tonic::include_proto!("decider.v1");
}

const MODEL: &str = "gpt-4o-mini";
const MAX_BODY_CHARS: usize = 65_536;
/// Parts of the names of the response headers that the decider reads. Others may hold cookies.
const USEFUL_HEADERS: [&str; 5] = ["retry", "ratelimit", "date", "x-amzn-errortype", "cf-mitigated"];

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let address = env::var("DECIDER_ADDR").unwrap_or("127.0.0.1:7429".into());
    let channel = Endpoint::from_shared(format!("http://{address}"))?
        .connect_timeout(Duration::from_secs(5))
        .timeout(Duration::from_secs(5))
        .connect_lazy();

    let base_url = env::var("OPENAI_BASE_URL").unwrap_or("https://api.openai.com/v1".into());
    let body = format!(r#"{{"model": "{MODEL}", "messages": [{{"role": "user", "content": "Say hello"}}]}}"#);
    let http = reqwest::Client::new();
    let request = http
        .post(format!("{base_url}/chat/completions"))
        .bearer_auth(env::var("OPENAI_API_KEY")?)
        .header("content-type", "application/json")
        .timeout(Duration::from_secs(600))
        .body(body)
        .build()?;

    let answer = send_with_retries(DeciderServiceClient::new(channel), &http, &request).await?;
    println!("{answer}");
    Ok(())
}

/// Returns the body of the first success, or the provider's last error.
async fn send_with_retries(
    mut decider: DeciderServiceClient<Channel>,
    http: &reqwest::Client,
    request: &reqwest::Request,
) -> Result<String, Box<dyn Error>> {
    let request_id = uuid::Uuid::new_v4().to_string();
    let start = Instant::now();
    let mut history = String::new();
    let mut attempt = 0;

    loop {
        attempt += 1;
        let copy = request.try_clone().ok_or("the body cannot be sent twice")?;
        let failure = match send(http, copy).await {
            Ok(Outcome::Answer(body)) => return Ok(body),
            Ok(Outcome::Failure(failure)) => *failure,
            Err(error) => DecideRequest {
                error: causes(&error.without_url()), // A URL may hold a key.
                ..Default::default()
            },
        };
        let error = format!("status {}: {}{}", failure.status, failure.body, failure.error);

        let question = DecideRequest {
            attempt,
            history,
            request_id: request_id.clone(),
            provider: request.url().host_str().unwrap_or_default().into(),
            model: MODEL.into(),
            elapsed_ms: start.elapsed().as_millis().try_into().unwrap_or(u32::MAX),
            ..failure
        };
        let decision = match ask(&mut decider, question).await {
            Ok(decision) => decision,
            Err(no_decision) => return Err(format!("{error} (no decision: {no_decision})").into()),
        };
        eprintln!("{}", decision.message);
        if decision.action() != Action::Retry {
            return Err(error.into());
        }
        history = decision.history;
        tokio::time::sleep(Duration::from_millis(decision.delay_ms.into())).await;
    }
}

/// Asks for up to 10 s, which rides out a restart of the decider.
async fn ask(decider: &mut DeciderServiceClient<Channel>, question: DecideRequest) -> tonic::Result<DecideResponse> {
    let end = Instant::now() + Duration::from_secs(10);
    loop {
        match decider.decide(question.clone()).await {
            Err(status) if status.code() == tonic::Code::Unavailable && Instant::now() < end => {
                tokio::time::sleep(Duration::from_millis(500)).await;
            }
            result => return result.map(tonic::Response::into_inner),
        }
    }
}

enum Outcome {
    Answer(String),
    Failure(Box<DecideRequest>),
}

/// Makes one attempt. The error is for one with no complete response.
async fn send(http: &reqwest::Client, request: reqwest::Request) -> reqwest::Result<Outcome> {
    let response = http.execute(request).await?;
    let status = response.status().as_u16();
    let headers = response
        .headers()
        .iter()
        .filter(|(name, _)| USEFUL_HEADERS.iter().any(|part| name.as_str().contains(part)))
        .map(|(name, value)| (name.to_string(), value.to_str().unwrap_or_default().into()))
        .collect();
    let body = response.text().await?;
    if status < 400 {
        return Ok(Outcome::Answer(body));
    }
    Ok(Outcome::Failure(Box::new(DecideRequest {
        status: status.into(),
        headers,
        body: body.chars().take(MAX_BODY_CHARS).collect(),
        ..Default::default()
    })))
}

fn causes(error: &dyn Error) -> String {
    match error.source() {
        Some(cause) => format!("{error}\ncaused by {}", causes(cause)),
        None => error.to_string(),
    }
}
