Resources:
  Jobs:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: slow-jobs
      VisibilityTimeout: 300

  JobsUrl:
    Type: AWS::SSM::Parameter
    Properties:
      Type: String
      Value: !Ref Jobs

  Alerts:
    Type: AWS::SNS::Topic
    DependsOn: Jobs
