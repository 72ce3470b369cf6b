//! A made-up turn with the real instructions and tools, for `doctor`. No tool is run.

use std::time::Duration;

use actions::tools;
use llm::{Answer, Flaw, Llm, Message, Purpose, Tool};
use sanitize::Clean;

use super::prompt::INSTRUCTIONS;

/// Why a step of the turn failed.
#[derive(Debug)]
pub enum Failure {
    Model(llm::Error),
    /// It answered in words.
    NoCall,
    /// What is wrong with the call's name or arguments.
    BadCall(String),
}

/// A turn whose first step went well.
pub struct Trial {
    tools: Vec<Tool>,
    messages: Vec<Message>,
}

impl Trial {
    /// Asks for a task, which takes a tool.
    pub async fn call_a_tool(llm: &Llm, deadline: Duration) -> Result<Self, Failure> {
        let tools = tools::offered(true, false, true);
        let mut messages = vec![
            Message::system(Clean::new(INSTRUCTIONS)),
            Message::user(Clean::new("Add a task: renew my passport")),
        ];
        let answer = llm.chat(Purpose::Planner, &messages, &tools, deadline).await;
        let Answer { calls, message, .. } = answer.map_err(Failure::Model)?;
        if calls.is_empty() {
            return Err(Failure::NoCall);
        }
        messages.push(message);
        for call in &calls {
            tools::read(call, &tools).map_err(Failure::BadCall)?;
            let result =
                "Done. The person is being shown this; don't repeat it:\nt1 Add: renew my passport";
            messages.push(Message::tool_result(call, Clean::new(result)));
        }
        Ok(Self { tools, messages })
    }

    /// Sends the tool's result back. As in a real turn, the model may have nothing to add.
    pub async fn return_the_result(self, llm: &Llm, deadline: Duration) -> Result<(), llm::Error> {
        match llm.chat(Purpose::Planner, &self.messages, &self.tools, deadline).await {
            Ok(_) | Err(llm::Error::Unusable(Flaw::Empty)) => Ok(()),
            Err(error) => Err(error),
        }
    }
}
