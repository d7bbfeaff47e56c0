Resources:
  Orders:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: orders
      VisibilityTimeout: 60

  Worker:
    Type: AWS::Lambda::Function
    Properties:
      Runtime: python3.13
      Handler: worker.handle
      Role: !ImportValue shop-worker-role
      Code: { S3Bucket: shop-builds, S3Key: v7.zip }
      Environment:
        Variables:
          QUEUE_URL: !Ref Orders

  Trigger:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt Orders.Arn
      FunctionName: !Ref Worker

  Receipts:
    Type: AWS::S3::Bucket
    DeletionPolicy: Retain

Outputs:
  QueueUrl:
    Value: !Ref Orders
