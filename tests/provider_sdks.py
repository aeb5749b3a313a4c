"""Asks one question through each provider's official SDK, and gives the text and the headers."""

import anthropic
import openai
from google import genai
from provider_server import KEY


def openai_chat(base, prompt, stream):
    client = openai.OpenAI(base_url=f"{base}/v1", api_key=KEY)
    messages = [{"role": "user", "content": prompt}]
    raw = client.chat.completions.with_raw_response.create(
        model="m", messages=messages, stream=stream
    )
    if not stream:
        return raw.parse().choices[0].message.content, raw.headers
    deltas = (choice.delta.content for chunk in raw.parse() for choice in chunk.choices)
    return "".join(filter(None, deltas)), raw.headers


def openai_responses(base, prompt, stream):
    client = openai.OpenAI(base_url=f"{base}/v1", api_key=KEY)
    raw = client.responses.with_raw_response.create(model="m", input=prompt, stream=stream)
    if not stream:
        return raw.parse().output_text, raw.headers
    deltas = (each.delta for each in raw.parse() if each.type == "response.output_text.delta")
    return "".join(deltas), raw.headers


def anthropic_messages(base, prompt, stream):
    client = anthropic.Anthropic(base_url=base, api_key=KEY)
    asked = {"model": "m", "max_tokens": 99, "messages": [{"role": "user", "content": prompt}]}
    if not stream:
        raw = client.messages.with_raw_response.create(**asked)
        return raw.parse().content[0].text, raw.headers
    with client.messages.stream(**asked) as events:
        return events.get_final_text(), events.response.headers


def gemini(base, prompt, stream):
    with genai.Client(api_key=KEY, http_options={"base_url": base}) as client:
        if stream:
            parts = list(client.models.generate_content_stream(model="m", contents=prompt))
        else:
            parts = [client.models.generate_content(model="m", contents=prompt)]
    return "".join(part.text or "" for part in parts), parts[0].sdk_http_response.headers


ERRORS = {
    openai_chat: openai.UnprocessableEntityError,
    openai_responses: openai.UnprocessableEntityError,
    anthropic_messages: anthropic.UnprocessableEntityError,
    gemini: genai.errors.ClientError,
}
