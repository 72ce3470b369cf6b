//! Outside input that no feature's own tests fuzz.

mod imports;

use fuzzer::Fuzzer;

use crate::press::Press;

#[test]
fn a_button_s_data_reads_back() {
    let samples = [
        r#"{"facts":[[false,"health",[0,100],[739000,0]],2]}"#,
        r#"{"reminder":[5,{"skip":1800000000}]}"#,
        r#"{"tick":[7,{"list":["task",1]}]}"#,
        r#"{"answer":[3,0]}"#,
        r#"{"due":[9,{"minutes":10}]}"#,
        r#"{"family":{"join":[1,{"fact":2}]}}"#,
        r#"{"good":[4,true]}"#,
    ];
    Fuzzer::json(samples).run(|data| {
        let Some(press) = Press::parse(data) else { return false };
        assert_eq!(Press::parse(&press.data()), Some(press));
        true
    });
}
