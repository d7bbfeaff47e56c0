use planscope_secrets::NameContext;

#[test]
fn a_name_is_read_word_by_word() {
    let secret = "password password_prod DB_PASSWORD2 PGPASSWORD adminKey rootPassword db-pass DB_PWD api_key apiKey \
        private_key_pem password_wo plaintext_value set_sensitive client_secret secret_string passwords \
        spring.datasource.password slack_webhook_url connection_string master_password_eu_1 auth_token \
        password_stage api_key_stage password_admin_user http_password existing_password db_pass_prod db_pw github_pat \
        db_creds stripe_key pasword sensitive_config_vars";
    let open = "name password_length secret_name secretName password_file kms_key_id key public_key ssh_key_name \
        creation_token http_tokens existingSecret imagePullSecrets secretKeyRef PWD proxy_pass bypass passenger \
        token_endpoint secrets_manager_arn password_wo_version tokenizer partition_key nonsensitive_values \
        password_encryption TOKEN_TIMEOUT MAX_TOKENS TOKEN_TABLE secretEnv customer_master_key_spec";
    for (names, is_secret) in [(secret, true), (open, false)] {
        let wrong =
            names.split_whitespace().filter(|name| NameContext::of_name(name).is_secret() != is_secret);
        assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
    }
}

#[test]
fn what_only_points_at_a_secret_is_none() {
    for text in [
        "arn:aws:ssm:eu-west-1:1:parameter/db",
        "/prod/db/password",
        "$DB_PASSWORD",
        "{{resolve:ssm:a}}",
        "16",
    ] {
        assert!(!NameContext::Password.hides(text), "{text}");
    }
    for text in ["postgres", "$2a$10$abcDEF123", "/Xk29dLq0+a", "12345678", "$ecret99"] {
        assert!(NameContext::Password.hides(text), "{text}");
    }
}

#[test]
fn under_a_doubtful_name_only_a_random_value_is_secret() {
    for name in ["stripe_key", "routing_key", "token_window"] {
        let hidden = ["Xk29dLq0aa", "orders.created", "30s", "builds/a1b2c3d4.zip"]
            .map(|it| NameContext::of_name(name).hides(it));
        assert_eq!(hidden, [true, false, false, false], "{name}");
    }
}
