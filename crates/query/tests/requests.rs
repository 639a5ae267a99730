//! Requests as JSON, their failures, and cancelling. The command's tests cover every answer.

use std::sync::Mutex;

use battle_core::Error;
use battle_query::{Cancel, Canceller, Failure, Finding, Remark, Request, Unwatched, Watcher, ask};
use battle_report::{Format, Style};
use serde_json::{Value, json};

fn request(json: Value) -> Request {
    serde_json::from_value(json).unwrap()
}

fn odds(solving: Value) -> Value {
    json!({"ask": "odds", "solving": solving, "level": 0, "exact": false})
}

#[test]
fn a_request_survives_json_and_is_answered() {
    let asked =
        request(json!({"setup": {"origin": {"sample": "strikes"}}, "question": odds(json!({}))}));
    let answer = ask(&request(serde_json::to_value(asked).unwrap()), &Unwatched).unwrap();
    let Finding::Odds { odds, .. } = &answer.finding else { panic!("these are not odds") };
    assert!((odds.chances.wins[0] - 0.998514614721).abs() < 1e-11);
    assert!(answer.render(&Style::new(Format::Json)).unwrap().ends_with("\"warnings\":[]}\n"));
    assert!(matches!(answer.render(&Style::new(Format::Dot)), Err(Failure::BadInput(_))));
}

#[test]
fn a_misspelt_key_is_refused() {
    let misspelt = json!({"question": odds(json!({"witin": 3}))});
    assert!(serde_json::from_value::<Request>(misspelt).is_err());
}

#[test]
fn failures_are_told_apart_by_type() {
    let fail = |json| ask(&request(json), &Unwatched).err().unwrap();
    let setup = json!({"origin": {"sample": "strikes"}, "set": [["ada.hp", "lots"]]});
    let broken = fail(json!({"setup": setup, "question": odds(json!({}))}));
    assert!(matches!(broken, Failure::BadInput(Error::Book(_))), "{broken:?}");

    let walk = json!({"ask": "walk", "level": 30, "order": "dfs", "force": false});
    let large = fail(json!({"question": walk}));
    assert!(matches!(&large, Failure::TooLarge { cure, .. } if cure.contains("count 30")));

    let win = json!({"ask": "win", "side": "pikachu", "tie": "first", "details": "without"});
    let hopeless =
        fail(json!({"setup": {"hp": [1, 1000], "max_pp": 0, "pp": [0, 0]}, "question": win}));
    assert!(matches!(hopeless, Failure::NoAnswer(_)), "{hopeless:?}");
}

/// Cancels a moment after the work has begun.
#[derive(Default)]
struct Impatient {
    canceller: std::sync::Arc<Canceller>,
    heard: Mutex<Vec<Remark>>,
}

impl Watcher for Impatient {
    fn cancel(&self) -> Cancel {
        self.canceller.token()
    }

    fn remark(&self, remark: &Remark) {
        self.heard.lock().unwrap().push(remark.clone());
    }

    fn begin(&self, _: &'static str, _: Option<u64>) {
        let canceller = self.canceller.clone();
        std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(50));
            canceller.cancel();
        });
    }
}

/// Left alone, each of these would run for hours.
#[test]
fn endless_work_is_cancelled() {
    let large = |book: &str| json!({"origin": {"sample": book}});
    let vary = ["dragon.hp=1000..50000"];
    for (setup, question) in [
        (large("melee"), odds(json!({"method": "simulate", "runs": 1_u64 << 50}))),
        (large("melee"), odds(json!({"method": "exact"}))),
        (large("melee"), odds(json!({"play": ["optimal", "optimal"]}))),
        (large("boss"), json!({"ask": "sweep", "vary": vary, "solving": {}})),
        (json!({"hp": [90000, 90000]}), odds(json!({"play": ["optimal", "optimal"]}))),
        (json!({}), json!({"ask": "walk", "level": 22, "order": "dfs", "force": true})),
    ] {
        let asked = request(json!({"setup": setup, "question": question, "max_work": u64::MAX}));
        let watcher = Impatient::default();
        assert_eq!(ask(&asked, &watcher).err(), Some(Failure::Cancelled), "{question}");
        assert_eq!(*watcher.heard.lock().unwrap(), [], "{question}");
    }
}

#[test]
fn an_endless_layer_is_cancelled_as_it_is_written() {
    let layer = json!({"ask": "layer", "level": 25, "leaves": true, "merged": false});
    let canceller = Canceller::new();
    let answer = ask(&request(json!({"question": layer})), &canceller.token()).unwrap();
    canceller.cancel();
    let written = answer.write(&Style::new(Format::Text), &mut std::io::sink(), &canceller.token());
    assert_eq!(written.err(), Some(Failure::Cancelled));
}
